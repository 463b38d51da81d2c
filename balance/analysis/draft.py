from balance.games.zocken.deck.draft import DeckRow as DeckRow
from balance.games.zocken.deck.draft import Draft as Draft
from balance.games.zocken.deck.draft import row_of as row_of
