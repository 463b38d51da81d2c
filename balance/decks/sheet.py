from balance.sheets.cells import DateText as DateText
from balance.sheets.cells import ShownNumber as ShownNumber
from balance.sheets.cells import unformatted as unformatted
from balance.sheets.sheet import HEADER_WITHIN as HEADER_WITHIN
from balance.sheets.sheet import Cells as Cells
from balance.sheets.sheet import DeckError as DeckError
from balance.sheets.sheet import Merge as Merge
from balance.sheets.sheet import Row as Row
from balance.sheets.sheet import Sheet as Sheet
from balance.sheets.sheet import Value as Value
from balance.sheets.sheet import describe as describe
from balance.sheets.sheet import error_at
from balance.sheets.sheet import in_words as in_words
from balance.sheets.sheet import quoted as quoted

Fault = error_at
