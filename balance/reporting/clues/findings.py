"""What is wrong with a clue deck, in sentences: the worst few of each kind, then a count."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.guessing.card import ClueCard
from balance.guessing.lint import Lint
from balance.guessing.result import CardScore
from balance.guessing.verdicts import CardVerdict, slots_used_limits, too_obscure
from balance.reporting import table as t
from balance.reporting.clues.study import ClueStudy
from balance.reporting.clues.tables import SHIFT, VERDICT, marked_share, shift
from balance.reporting.numbers import Marked, counted, decimal, listed, percent, tick_percent
from balance.reporting.page import Finding, Level

MOST_OF_A_KIND = 5
FAULTS = {
    "answer_in_clue": "a clue that contains the answer",
    "answer_word_in_clue": "a clue that contains a word of the answer",
    "duplicate_clue": "a repeated clue",
    "duplicate_card": "a repeated card",
    "missing_number": "a missing number",
    "repeated_number": "a repeated number",
    "slot_count": "an odd slot count",
}


Covering = tuple[Finding, set[str]]  # with the ids of the cards that it speaks of


def clue_findings(study: ClueStudy) -> list[Finding]:
    found = [*_counted_once([*_verdicts(study), *_lint(study)]), *_share(study)]
    found += [Finding("note", text, weight=2) for text in _length_notes(study)]
    return [replace(each, deck=study.deck.path.name) for each in found]


def default_notice(study: ClueStudy) -> tuple[str, ...]:
    clues = [slot for card in study.deck.cards for slot in card.slots if slot.kind == "clue"]
    if not clues or any(slot.strength is not None for slot in clues):
        return ()
    return (
        f"{study.deck.path.name} has no strengths yet, so its figures and verdicts rest on a "
        f"default of {tick_percent(study.rules.default_strength)} for every clue. The checks of "
        "its text do not.",
    )


def _counted_once(found: Sequence[Covering]) -> Iterator[Finding]:
    """A folded finding counts the cards to fix that no other finding has counted."""
    seen = {finding.card for finding, _ in found if finding.level == "fix"}
    for finding, ids in found:
        if finding.level == "fix" and finding.card is None:
            yield replace(finding, cards=len(ids - seen))
            seen |= ids
        else:
            yield finding


def _verdicts(study: ClueStudy) -> Iterator[Covering]:
    for verdict in ("too_hard", "too_easy", "swingy"):
        cards = [each for each in study.verdicts.values() if each.verdict == verdict]
        cards.sort(key=_severity, reverse=True)
        shown = cards if len(cards) <= MOST_OF_A_KIND + 1 else cards[:MOST_OF_A_KIND]
        yield from ((_verdict(study, each), {each.score.card.id}) for each in shown)
        if rest := [each.score.card.id for each in cards[len(shown) :]]:
            names = listed([study.names[id] for id in rest])
            message = f"{len(rest):,} more cards are {VERDICT.text(verdict)}: {names}."
            if unrated := sum(_rests_on_default(each.score.card) for each in cards[len(shown) :]):
                message += f" For {unrated:,} of them, that rests on the default strength."
            yield Finding("fix", message, "The table of clue cards has every verdict."), set(rest)


def _rests_on_default(card: ClueCard) -> bool:
    unrated = sum(slot.kind == "clue" and slot.strength is None for slot in card.slots)
    return 2 * unrated > card.count("clue")


def _severity(judged: CardVerdict) -> float:
    if judged.verdict == "swingy" and judged.rewrite:
        return judged.rewrite.after.slots_used / judged.score.slots_used
    through = judged.score.slots_used / len(judged.score.card.slots)
    return through if judged.verdict == "too_hard" else -through


def _verdict(study: ClueStudy, judged: CardVerdict) -> Finding:
    score, rules, rewrite = judged.score, study.rules, judged.rewrite
    name = study.names[score.card.id]
    least, most = slots_used_limits(len(score.card.slots), rules)
    about = "" if score.method == "exact" else "about "
    used = (
        f"a round uses {about}{decimal(score.slots_used, 1)} of its {len(score.card.slots)} slots"
    )
    if judged.verdict == "swingy":
        cause = "one clue gives it away"
    elif judged.verdict == "too_easy":
        cause = f"{used}, and the least allowed is {decimal(least, 1)}"
    elif score.unsolved > rules.unsolved_above:
        limit = tick_percent(rules.unsolved_above)
        cause = f"{about}{percent(score.unsolved)} of rounds go unsolved, and the limit is {limit}"
    else:
        cause = f"{used}, and the most allowed is {decimal(most, 1)}"
    message = f"{name} is {VERDICT.text(judged.verdict)}: {cause}."
    if score.method == "exact" and score.mean_position is None:
        message = f"Nobody ever solves {name}."
    if _rests_on_default(score.card) and not too_obscure(score, rules):
        default = tick_percent(rules.default_strength)
        message += f" That rests on the default strength of {default}, as most clues have none."

    if rewrite:
        detail = (
            f'Rewrite clue {rewrite.slot.number}, "{rewrite.slot.text}", from a strength of '
            f"{percent(rewrite.strength, 0)} to about {percent(rewrite.new_strength, 0)}."
        )
        if moved := shift(rewrite):
            detail += f" That moves the mean solve position by {SHIFT.text(moved)} slots."
        if judged.after_rewrite != "ok":
            then = VERDICT.text(judged.after_rewrite)
            detail += f" That alone is not enough: the card would then be {then}."
    elif too_obscure(score, rules):
        detail = (
            f"No clue can mend that: its familiarity is {percent(score.card.familiarity, 0)}. "
            "Choose a better-known subject."
        )
    else:
        detail = 'No one clue is to blame. Look at its familiarity and its "?" and action slots.'
    return Finding("fix", message, detail, score.card.id)


def _lint(study: ClueStudy) -> Iterator[Covering]:
    def finding(fault: Lint, level: Level) -> Covering:
        place = f"{study.names[fault.card.id]}, row {study.row(fault.card, fault.slot)}"
        found = Finding(level, f"{place}: {fault.message}.", fault.fix, fault.card.id)
        return found, {fault.card.id}

    for rule, words in FAULTS.items():
        level: Level = "warning" if rule == "answer_word_in_clue" else "fix"
        faults = [fault for fault in study.lint if fault.rule == rule]
        shown = faults if len(faults) <= MOST_OF_A_KIND + 1 else faults[:MOST_OF_A_KIND]
        yield from (finding(fault, level) for fault in shown)
        if rest := faults[len(shown) :]:
            message = f"There are {len(rest):,} more cases of {words}."
            detail = "The report's table of faults in the text lists them all."
            yield Finding(level, message, detail), {fault.card.id for fault in rest}


def _length_notes(study: ClueStudy) -> Iterator[str]:
    longest = max(len(card.slots) for card in study.deck.cards)
    for key in ("reader_points", "solver_points"):
        given = len(getattr(study.rules, key))
        if given > 1 and given != longest:
            outcome = "its last entry repeats" if given < longest else "the rest are not used"
            yield (
                f"guessing.{key} has {given} entries and the longest card "
                f"{counted(longest, 'slot')}, so {outcome}."
            )


def _share(study: ClueStudy) -> Iterator[Finding]:
    def reader(score: CardScore) -> str:
        points = score.sample.reader_points if score.sample and score.method != "exact" else None
        interval = (points.low, points.high) if points else None
        marked = Marked(score.reader_points, score.method, interval)
        return f"{t.DECIMAL.text(marked)} on {study.names[score.card.id]}"

    if len(study.scores) > 1:
        least, *_, most = sorted(study.scores, key=lambda score: score.reader_points)
        share = next(each for each in study.shares if each.players == study.run.players)
        message = (
            f"Over {counted(len(study.scores), 'clue card')}, the reader takes "
            f"{t.CHANCE.text(marked_share(share))} of the points."
        )
        detail = f"The reader's mean runs from {reader(least)} to {reader(most)}."
        yield Finding("note", message, detail, weight=1)
