from balance.games.guessing.fit.heard import as_heard as as_heard
from balance.games.guessing.fit.heard import with_rewrites as with_rewrites
from balance.games.guessing.fit.heard import wordings as wordings
