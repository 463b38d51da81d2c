"""The words for verdicts and for the groups in which cards are ranked."""

from balance.games.zocken.wording import WHO_ROLLS
from balance.results.table import Kind
from balance.text.language import N_, say

GROUP_NAMES = {"solo": N_("solo"), "duel": N_("duel"), "all": N_("all-player"), "deck": N_("any")}
VERDICTS = {
    "ok": N_("ok"),
    "doubtful": N_("doubtful"),  # in order, but its goal draws a warning
    "overpaid": N_("overpaid"),
    "underpaid": N_("underpaid"),
    "unpriced": N_("unpriced"),
    "impossible": N_("impossible"),
    "unranked": N_("not ranked"),  # it has no odds at this table size
}
# A plot's panels, and its legend.
PANELS = {
    "solo": N_("Solo cards"),
    "duel": N_("Duels"),
    "all": N_("All-player cards"),
    "deck": N_("All cards"),
}
MARKED = {
    "ok": N_("In order"),
    "doubtful": N_("Doubtful goal"),
    "underpaid": N_("Underpaid"),
    "overpaid": N_("Overpaid"),
    "unpriced": N_("Unpriced, at its suggested reward"),
}
_RANKED_AS = {
    "solo": WHO_ROLLS[1],
    "duel": WHO_ROLLS[2],
    "all": WHO_ROLLS["all"],
    "deck": N_("deck"),
}
GROUP = Kind(lambda group: say(_RANKED_AS[group]), numeric=False)
VERDICT = Kind(lambda verdict: say(VERDICTS[verdict]), numeric=False, role="verdict")
