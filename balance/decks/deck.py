from balance.games.guessing.deck.deck import CardPlace as CardPlace
from balance.games.guessing.deck.deck import ClueDeck as ClueDeck
from balance.games.zocken.deck.deck import TaskDeck as TaskDeck
from balance.games.zocken.deck.deck import pick_task as pick_task
from balance.games.zocken.deck.deck import without as without
from balance.sheets.deck import MOST_SHOWN as MOST_SHOWN
from balance.sheets.deck import Deck as Deck
from balance.sheets.deck import OneKind as OneKind
from balance.sheets.deck import Skipped as Skipped
from balance.sheets.deck import pick_file as pick_file
from balance.sheets.deck import shuffled as shuffled


def keeping_notice(deck: Deck) -> tuple[str, ...]:
    return tuple(map(str, deck.caveats()))
