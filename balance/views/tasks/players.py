from balance.games.zocken.players.result import OF_THE_TIME as OF_THE_TIME
from balance.games.zocken.players.result import STAR as STAR
from balance.games.zocken.players.result import WHO as WHO
from balance.games.zocken.players.rolling import dice_label as dice_label
from balance.games.zocken.players.rolling import keeps_dice as keeps_dice
from balance.games.zocken.players.rolling import special_rules as special_rules
