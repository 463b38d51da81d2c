from balance.games.zocken.play.section import game_section as game_section
