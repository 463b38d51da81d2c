from balance.games.guessing.deck.log import Log as Log
from balance.games.guessing.deck.log import load_log as load_log
from balance.games.guessing.deck.log import log_rows as log_rows
from balance.games.guessing.deck.log import unstarted as unstarted
