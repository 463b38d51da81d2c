from balance.games.guessing.checks.text import plain_words as plain_words
from balance.games.guessing.checks.text import text_faults as lint_cards  # noqa: F401
