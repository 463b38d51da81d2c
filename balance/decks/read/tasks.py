from balance.games.zocken.deck.reader import build_task_deck as build_task_deck
