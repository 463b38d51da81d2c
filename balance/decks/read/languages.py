from balance.games.guessing.deck.languages import by_language as by_language
from balance.games.guessing.deck.languages import with_languages as with_languages
