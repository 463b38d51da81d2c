from balance.decks.load import PLAIN as PLAIN
from balance.games.guessing.deck.fields import CARD_NOTES as CARD_NOTES
from balance.games.guessing.deck.fields import GERMAN_CLUE as GERMAN_CLUE
from balance.games.guessing.deck.fields import JOINT_NOTES as JOINT_NOTES
from balance.games.guessing.deck.fields import SLOT_NOTES as SLOT_NOTES
from balance.games.guessing.deck.layout import CLUES as CLUES
from balance.games.guessing.deck.layout import LOG as LOG
from balance.games.zocken.deck.fields import ODDS as ODDS
from balance.games.zocken.deck.fields import ODDS_BY_TABLE as ODDS_BY_TABLE
from balance.games.zocken.deck.layout import TASKS as TASKS
from balance.games.zocken.deck.values import REROLLS as REROLLS
from balance.games.zocken.deck.values import counts_rerolls as counts_rerolls
from balance.settings import layouts
from balance.sheets.fields import IGNORE as IGNORE
from balance.sheets.fields import MAPPED as MAPPED
from balance.sheets.fields import OWN_NAME as OWN_NAME
from balance.sheets.fields import SYNONYM as SYNONYM
from balance.sheets.fields import VARIANT as VARIANT
from balance.sheets.fields import Layout as Layout
from balance.sheets.fields import Reading as Reading
from balance.sheets.headings import ANNOTATIONS as ANNOTATIONS
from balance.sheets.headings import is_annotation as is_annotation
from balance.sheets.headings import plain as plain
from balance.sheets.headings import spelling as spelling
from balance.sheets.headings import unnumbered as unnumbered

LAYOUTS = layouts()
TASK_DEFAULTS = LAYOUTS[0].defaults
