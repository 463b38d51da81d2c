"""The changes that were tried, as a finding's edits and in words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from balance.explain.traps import Trap
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import solve_card
from balance.games.zocken.rewards.changes import TEXTS, cells_of
from balance.games.zocken.wording import chance, glued, marked_chance
from balance.results.finding import Edit, Finding
from balance.text.language import N_
from balance.text.numbers import decimal, listed
from balance.text.phrase import Phrase, Text, joined, later, phrase

NOTHING_FOUND = N_("No small change was found that mends this without a new warning.")
_WITHOUT_TASK = {"chips", "penalty", *TEXTS}


def remedied(tasks: TaskAnalysis, found: Finding, fault: str, lead: Text = "") -> Finding:
    """A finding on a card, with the change that clears this `fault`. `lead` goes before it.

    Without such a change it keeps its own remedy, and says that none was found.
    """
    id = found.card or ""
    if found.level == "warning" and tasks.dismissed(id, found.kind):
        return found
    if fault not in tasks.plan.cleared.get(id, ()):
        return replace(found, remedy=joined(found.remedy, phrase(NOTHING_FOUND)))
    edits = edits_of(tasks, [id], text=fault == "text")
    if fault == "text" and all(edit.field in _WITHOUT_TASK for edit in edits):
        edits = tuple(edit for edit in edits if edit.field in TEXTS)
    cells = {(edit.field, str(edit.value)) for edit in edits}
    # A trap's own remedy says when it applies, which a bare edit would not.
    if isinstance(found, Trap) and found.cells and cells.issuperset(found.cells):
        told = {field for field, value in found.cells if value in str(found.remedy)}
        rest = [edit for edit in edits if edit.field not in told]
        also = phrase("Also set {cells}.", cells=cells_told) if (cells_told := _cells(rest)) else ""
        if also and (twin := tasks.plan.would_repeat.get(id)):
            why = phrase("Otherwise it would be the same task as {name}.", name=tasks.names[twin])
            also = joined(also, why)
        return replace(
            found,
            remedy=joined(found.remedy, also, _outcome(tasks, edits), *_texts(rest)),
            edits=edits,
        )
    return replace(found, remedy=joined(lead, _in_words(tasks, edits)), edits=edits)


def edits_of(tasks: TaskAnalysis, ids: Iterable[str], text: bool = True) -> tuple[Edit, ...]:
    """The planned edits of these cards. Without `text`, a text is edited only along with a task."""
    edits: list[Edit] = []
    standing = {card.id: card for card in tasks.deck.cards}
    for id in ids:
        old, new = cells_of(standing[id]), cells_of(tasks.plan.cards.get(id, standing[id]))
        fields = [field for field in new if new[field] != old[field]]
        if not text and _WITHOUT_TASK.issuperset(fields):
            fields = [field for field in fields if field not in TEXTS]
        edits += [Edit(id, field, new[field]) for field in fields]
    return tuple(edits)


def changes_in_words(tasks: TaskAnalysis, ids: Sequence[str]) -> Phrase:
    """The planned changes of several cards: the new rewards in one list, and then the others."""
    by_card: dict[str, list[Edit]] = {}
    for edit in edits_of(tasks, ids):
        by_card.setdefault(edit.card or "", []).append(edit)
    prices, others = [], []
    for id, edits in by_card.items():
        if [edit.field for edit in edits] == ["chips"]:
            prices.append(glued(" ", tasks.names[id], edits[0].value))
        else:
            others.append(glued(": ", tasks.names[id], _in_words(tasks, edits)))
    chips = phrase("Suggested chips: {prices}.", prices=later(listed, prices, most=10))
    return joined(chips if prices else "", *others)


def _in_words(tasks: TaskAnalysis, edits: Sequence[Edit]) -> Phrase:
    fields, card = {edit.field for edit in edits}, tasks.plan.cards[edits[0].card or ""]
    meant = {cell for trap in tasks.doubts.get(card.id, ()) for cell in trap.cells}
    texts = _texts(edits)
    if card.text or card.text_de:
        if any(edit.field == "goal" and ("goal", edit.value) not in meant for edit in edits):
            texts.append(phrase("Reword its text to match."))
        elif fields - _WITHOUT_TASK and not texts:
            texts.append(phrase("Check that its text still fits."))
    change = phrase("Set {cells}.", cells=cells) if (cells := _cells(edits)) else ""
    return joined(change, _outcome(tasks, edits), *texts)


def _cells(edits: Sequence[Edit]) -> Phrase | None:
    cells = [
        phrase('{field} to "{value}"', field=edit.field, value=edit.value)
        if edit.field in ("goal", "keep")
        else phrase("{field} to {value}", field=edit.field, value=edit.value)
        for edit in edits
        if edit.field not in TEXTS
    ]
    return later(listed, cells, most=None) if cells else None


def _texts(edits: Sequence[Edit]) -> list[Phrase]:
    return [
        phrase('Write as its {field}: "{value}"', field=edit.field, value=edit.value)
        for edit in edits
        if edit.field in TEXTS
    ]


def _outcome(tasks: TaskAnalysis, edits: Sequence[Edit]) -> Text:
    card = tasks.plan.cards[edits[0].card or ""]
    if card.is_score or all(edit.field in _WITHOUT_TASK for edit in edits):
        return ""
    solved = solve_card(card, tasks.run.players, basis_of(tasks.run))
    if rolls := solved.rolls_to_win:
        return phrase("It then takes {mean} rolls on average.", mean=later(decimal, rolls, 1))
    odds = later(marked_chance, chance(solved.odds))
    return phrase("It then succeeds {odds} of the time.", odds=odds)
