from balance.games.guessing.deck.reader import build_clue_deck as build_clue_deck
