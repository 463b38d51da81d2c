from balance.games.zocken.rewards.ranking import Entry as Entry
from balance.games.zocken.rewards.ranking import Lineup as Lineup
from balance.games.zocken.rewards.ranking import allowed_chips as allowed_chips
from balance.games.zocken.rewards.ranking import group_lineups as group_lineups
from balance.games.zocken.rewards.ranking import rank_cards as rank_cards
