from balance.games.guessing.deck.fitted import write_fitted as write_fitted
from balance.games.zocken.deck.tuned import tuned_cells as tuned_cells
from balance.sheets.deck import Deck
from balance.sheets.write.edit import Edits as Edits
from balance.sheets.write.edit import check_target as check_target
from balance.sheets.write.edit import edited_deck as edited_deck
from balance.sheets.write.edit import write_deck as write_deck
from balance.sheets.write.edit import write_grid as write_grid

columns_at = Deck.columns_at
