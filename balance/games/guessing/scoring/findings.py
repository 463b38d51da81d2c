"""What a clue deck's figures come to: its faults, what is not known yet, and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.checks.rating import how_to_rate
from balance.games.guessing.checks.text import KINDS
from balance.games.guessing.points.endings import scored_endings
from balance.games.guessing.points.verdicts import marked_share
from balance.games.guessing.quiz.guesses import recurring_guesses
from balance.games.guessing.scoring.advice import verdict_finding
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.uncertainty import has_intervals
from balance.games.guessing.scoring.verdicts import FAULTY, CardVerdict
from balance.games.guessing.wording import fault_chance, record_text, verdict_name
from balance.results.finding import Finding
from balance.results.table import DECIMAL
from balance.sheets.result import deck_warnings, traced
from balance.sim.statistics import Estimate
from balance.text.language import say, say_for
from balance.text.numbers import Marked, counted, listed, tick_percent, whole
from balance.text.phrase import Text, joined, later, phrase

MOST_OF_A_KIND = 5  # further faults of one kind are folded into one finding
MOST_NAMED = 3  # cards in a note that says several words on each


def clue_findings(clues: ClueAnalysis, fold: bool = True) -> tuple[Finding, ...]:
    """All that people are told of a deck. With `fold`, long runs of one fault are cut short."""
    # Once folded, a dismissed warning could no longer be told from the others.
    standing, dismissed = clues.run.settings.warnings.sift(card_faults(clues))
    faults = *(_folded(standing, clues.names) if fold else standing), *dismissed
    notes = (*_share(clues), *_unjudged(clues), *_extremes(clues), *_points_notes(clues))
    return traced((*faults, *recurring_guesses(clues.deck), *notes), clues.deck)


def card_faults(clues: ClueAnalysis) -> list[Finding]:
    """One finding for each fault of each card, kind by kind, the worst cards first.

    The kinds are the verdicts in `FAULTY`, and the faults of the text in `KINDS`.
    """
    judged = sorted(clues.faulty, key=lambda each: (each.faulty or 1, each.severity), reverse=True)
    found = [
        verdict_finding(each, clues.repairs[each.card.id], clues.names[each.card.id], clues.rules)
        for each in judged
    ]
    found += (
        replace(each, message=later(_placed, each, clues.names[str(each.card)]))
        for each in clues.text_faults
    )
    return sorted(found, key=lambda each: (*FAULTY, *KINDS).index(each.kind))


def clue_warnings(clues: ClueAnalysis) -> list[Finding]:
    """What is doubtful about the sums (`agreement`) or about the deck's files (`reading`)."""
    alarms = [
        Finding(
            "agreement",
            "alarm",
            phrase(
                "The exact and simulated figures for {name} disagree.",
                name=clues.names[score.card.id],
            ),
            remedy=phrase(
                "Luck does not explain the gap. It points to a fault in this program: "
                "please report it, and print neither."
            ),
            card=score.card.id,
        )
        for score in clues.scores
        if score.alarm
    ]
    return alarms + deck_warnings(clues.deck)


def default_notice(clues: ClueAnalysis) -> tuple[Text, ...]:
    """Says so if no clue of the deck has a strength."""
    slots = [slot for card in clues.deck.cards for slot in card.slots if slot.kind == "clue"]
    if not slots or any(slot.strength is not None for slot in slots):
        return ()
    notice = phrase(
        "{name} has no strengths yet, so it is unrated, and its figures rest on a default of "
        "{default_strength} for every clue. The checks of its text do not.",
        name=clues.deck.name,
        default_strength=later(tick_percent, clues.rules.default_strength),
    )
    return (notice,)


def _placed(fault: Finding, name: str) -> str:
    place = say("{name}, row {row}", name=name, row=fault.row) if fault.row else name
    return f"{place}: {fault.message}"


def _folded(faults: Sequence[Finding], names: dict[str, str]) -> list[Finding]:
    """The first few of each kind, and one finding for the rest of them."""
    kinds: dict[str, tuple[list[Finding], list[Finding]]] = {}
    for kind in dict.fromkeys(each.kind for each in faults):
        alike = [each for each in faults if each.kind == kind]
        room = len(alike) if len(alike) <= MOST_OF_A_KIND + 1 else MOST_OF_A_KIND
        kinds[kind] = alike[:room], alike[room:]
    # The headline counts cards, so a folded finding counts only those that no other has.
    seen = {each.card for shown, _ in kinds.values() for each in shown if each.level == "fix"}
    found = []
    for shown, rest in kinds.values():
        found += shown
        if rest:
            cards = {each.card for each in rest if each.level == "fix"} - seen
            found.append(replace(_and_more(rest, names), cards=len(cards)))
            seen |= cards
    return found


def _and_more(rest: Sequence[Finding], names: dict[str, str]) -> Finding:
    kind, count = rest[0].kind, later(whole, len(rest))
    if kind in FAULTY:
        message = phrase(
            "{count} more cards are {verdict}: {names}.",
            count=count,
            verdict=later(verdict_name, kind),
            names=later(listed, [names[str(each.card)] for each in rest]),
        )
        remedy = phrase("Rewrite the clues that `balance clues --all` names for each.")
    else:
        words = phrase(KINDS[kind][0])
        message = phrase("There are {count} more cases of {words}.", count=count, words=words)
        remedy = phrase("Correct the rows that `balance clues --all` lists.")
    edits = tuple(edit for each in rest for edit in each.edits)
    return Finding(kind, rest[0].level, message, remedy=remedy, edits=edits)


def _unjudged(clues: ClueAnalysis) -> Iterator[Finding]:
    judged = sorted(clues.verdicts.values(), key=lambda each: -(each.faulty or 0))
    if unrated := [clues.names[each.card.id] for each in judged if each.verdict == "unrated"]:
        remedy = joined(*how_to_rate(clues.rules))
        message = later(_unrated, unrated)
        yield Finding("unrated", "note", message, remedy=remedy, weight=5, unjudged=len(unrated))
    doubted = [each for each in judged if each.verdict == "uncertain"]
    if doubted:
        first = clues.test_next[0]
        remedy = phrase(
            "Test {name} next; a firm verdict may take about {rounds}.",
            name=clues.names[first.card.id],
            rounds=later(counted, first.rounds, "round", "rounds"),
        )
        message = later(_uncertain, doubted, clues.names)
        yield Finding("uncertain", "note", message, remedy=remedy, weight=4, unjudged=len(doubted))


def _unrated(names: Sequence[str]) -> str:
    return say_for(
        len(names),
        "{count} card is unrated, as none of its clues has a strength: {names}.",
        "{count} cards are unrated, as none of their clues has a strength: {names}.",
        count=whole(len(names)),
        names=listed(names),
    )


def _uncertain(doubted: Sequence[CardVerdict], names: dict[str, str]) -> str:
    def named(judged: CardVerdict) -> str:
        record = [record_text(judged.card.record)] if judged.card.record else []
        chance = fault_chance(judged.faulty or 0)
        if judged.leans:
            chance = say(
                "{chance}, likeliest {fault}", chance=chance, fault=verdict_name(judged.leans)
            )
        return f"{names[judged.card.id]} ({': '.join([*record, chance])})"

    played = any(each.card.record for each in doubted)
    return say_for(
        len(doubted),
        "{count} card is uncertain, with this chance of a fault: {names}.",
        "{count} cards are uncertain, with these chances of a fault: {names}.",
        count=whole(len(doubted)),
        names=listed(map(named, doubted), most=MOST_NAMED)
        if played
        else listed(map(named, doubted)),
    )


def _extremes(clues: ClueAnalysis) -> Iterator[Finding]:
    """The easiest and the hardest card, by the share of its slots that a round uses."""

    def named(score: CardScore) -> Text:
        used = Estimate.of(score.slots_used, score.rests_on, score.slots_spread)
        return phrase(
            "{name} (a round, solved or not, uses {used} of its {slots} slots)",
            name=clues.names[score.card.id],
            used=_figure(score.slots_used, used, score),
            slots=score.length,
        )

    scores = [each.score for each in clues.verdicts.values() if each.verdict != "unrated"]
    fine = all(each.verdict == "ok" for each in clues.verdicts.values())
    if not scores or (len(scores) == 1 and not fine):  # its verdict has said it
        return
    easy, hard = (end(scores, key=lambda score: score.pace) for end in (min, max))
    if len(scores) == 1:
        message = phrase("The only clue card is {card}.", card=named(easy))
    elif hard.pace - easy.pace < 1e-9:
        if len(scores) < len(clues.scores):
            return
        message = phrase("Every clue card is as hard as {card}.", card=named(easy))
    else:
        message = phrase(
            "The easiest clue card is {easy}, and the hardest is {hard}.",
            easy=named(easy),
            hard=named(hard),
        )
    yield Finding("extremes", "fine" if fine else "note", message, weight=3)


def _share(clues: ClueAnalysis) -> Iterator[Finding]:
    if len(clues.rated) < 2 or clues.basis == "assumed":
        return
    message = phrase(
        "At a table of {players}, the reader takes {share} of a round's points.",
        players=clues.run.players,
        share=marked_share(scored_endings(clues.rated), clues.rules, clues.basis),
    )
    yield Finding("reader_share", "note", message, weight=1)


def table_size_notes(clues: ClueAnalysis) -> Iterator[Finding]:
    """Names the cards whose verdict depends on the table size."""
    changed = clues.other_verdicts

    def named(id: str) -> str:
        sizes: dict[str, list[str]] = {}
        for players, verdict in changed[id].items():
            sizes.setdefault(verdict, []).append(str(players))
        others = (
            say("{verdict} with {sizes} players", verdict=verdict_name(verdict), sizes=listed(at))
            for verdict, at in sizes.items()
        )
        return f"{clues.names[id]} ({'; '.join(others)})"

    def message() -> str:
        return say_for(
            len(changed),
            "{count} card gets another verdict at other table sizes: {names}.",
            "{count} cards get another verdict at other table sizes: {names}.",
            count=whole(len(changed)),
            names=listed(map(named, changed), most=MOST_NAMED),
        )

    if changed:
        yield Finding("verdict_changes", "note", later(message), weight=2)


def _figure(value: float, sampled: Estimate, score: CardScore) -> Text:
    """A figure of a card. The sample's interval would understate the doubt about a fitted one."""
    if has_intervals(score.card):
        return phrase("about {figure}", figure=later(DECIMAL.text, value))
    interval = (sampled.low, sampled.high) if score.rests_on else None
    return later(DECIMAL.text, Marked(value, score.method, interval))


def _points_notes(clues: ClueAnalysis) -> Iterator[Finding]:
    """Says so if a list of points in the settings is not as long as the cards."""
    longest = max(score.length for score in clues.scores)
    for key in ("reader_points", "solver_points"):
        given = len(getattr(clues.rules, key))
        if given > 1 and given != longest:
            short, long = phrase("its last entry repeats"), phrase("the rest are not used")
            message = phrase(
                "guessing.{key} has {given} entries and the longest round {slots}, so {outcome}.",
                key=key,
                given=given,
                slots=later(counted, longest, "slot", "slots"),
                outcome=short if given < longest else long,
            )
            yield Finding("points_length", "note", message, weight=2)
