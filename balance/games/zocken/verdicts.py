from balance.games.zocken.rewards.verdicts import GROUP_OF as GROUP_OF
from balance.games.zocken.rewards.verdicts import Band as Band
from balance.games.zocken.rewards.verdicts import CardReward as CardReward
from balance.games.zocken.rewards.verdicts import Flat as Flat
from balance.games.zocken.rewards.verdicts import Price as Price
