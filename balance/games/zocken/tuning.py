from balance.games.zocken.tune.nearby import in_doubt as in_doubt
from balance.games.zocken.tune.nearby import nearby as nearby
from balance.games.zocken.tune.proposal import Brief as Brief
from balance.games.zocken.tune.propose import propose as propose
from balance.games.zocken.tune.repair import conflicts as conflicts
from balance.games.zocken.tune.repair import repair as repair
