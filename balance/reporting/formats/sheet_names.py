"""The names of tables and columns that a workbook shows to people, and so translates."""

from balance.language import later, say

_TABLES = (
    later("findings"), later("odds"), later("skill"), later("seats"), later("table-sizes"),
    later("rewards"), later("bands"), later("game-figures"), later("game-seats"),
    later("game-actions"), later("game-cards"), later("game-table-sizes"), later("goals"),
    later("players"), later("players-table-sizes"), later("clue-scores"), later("clue-rewrites"),
    later("clue-lint"), later("clue-categories"), later("reader-shares"), later("race-seats"),
    later("race-figures"), later("race-steals"), later("race-skill"), later("race-cards"),
    later("skipped"), later("clue-skipped"), later("about"),
)  # fmt: skip
_COLUMNS = (
    later("slots"), later("familiarity"), later("slots_used"), later("guesser_points"),
    later("solved_at"), later("value"), later("base"), later("variant"), later("change"),
)  # fmt: skip


def shown_name(name: str) -> str:
    # A noun that is also counted has its plural after a bar.
    return say(name).partition("|")[0] if name in _TABLES + _COLUMNS else name
