from balance.games.guessing.deck.actions import reads_as_action as reads_as_action
