from balance.games.guessing.deck.recording import COLUMNS as COLUMNS
from balance.games.guessing.deck.recording import LOCK_WAIT as LOCK_WAIT
from balance.games.guessing.deck.recording import add_round as add_round
from balance.games.guessing.deck.recording import check_log as check_log
from balance.games.guessing.deck.recording import remove_round as remove_round
