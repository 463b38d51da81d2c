"""Are the chips right?"""

from balance.zocken.settings import RewardSettings

__all__ = ["RewardSettings"]
