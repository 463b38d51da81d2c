from balance.games.zocken.play.game import Zocken as Zocken
from balance.games.zocken.simulate.verdicts import HardCardVerdict as HardCardVerdict
from balance.games.zocken.simulate.verdicts import judge_hard_cards as judge_hard_cards
