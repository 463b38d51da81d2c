from balance.games.zocken.play.seating import seat_bots as seat_bots
