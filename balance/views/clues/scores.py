from balance.games.guessing.wording import VERDICT as VERDICT
from balance.games.guessing.wording import category_name as category_name
