from balance.games.guessing.scoring.verdicts import FAULTY as FAULTY
from balance.games.guessing.scoring.verdicts import UNKNOWN as UNKNOWN
from balance.games.guessing.scoring.verdicts import CardVerdict as CardVerdict
from balance.games.guessing.scoring.verdicts import judge_cards as judge_cards
from balance.games.guessing.scoring.verdicts import pace as pace
from balance.games.guessing.scoring.verdicts import slots_used_limits as slots_used_limits
