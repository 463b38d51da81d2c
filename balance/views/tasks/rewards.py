from balance.games.zocken.rewards.findings import reward_findings as reward_findings
from balance.games.zocken.rewards.wording import MARKED as MARKED
from balance.games.zocken.rewards.wording import PANELS as PANELS
from balance.games.zocken.rewards.wording import VERDICT as VERDICT
