"""`rewards`: whether harder cards pay more chips, and what each card should pay."""

from balance.games.zocken.rewards.judge import Placing as Placing
from balance.games.zocken.rewards.judge import entries_of as entries_of
from balance.games.zocken.rewards.judge import flat_rewards as flat_rewards
from balance.games.zocken.rewards.judge import judge_rewards as judge_rewards
from balance.games.zocken.rewards.judge import place_card as place_card
