from balance.games.zocken.deck.unread import looks_like as looks_like
from balance.games.zocken.deck.unread import unread_faults as unread_faults
