from balance.games.zocken.advice.wording import move_text as move_text
from balance.games.zocken.advice.wording import verdict_text as verdict_text
