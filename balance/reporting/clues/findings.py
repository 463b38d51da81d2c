"""What is wrong with a clue deck, in sentences: the worst few of each kind, then a count."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.guessing.card import ClueCard
from balance.guessing.lint import Lint
from balance.guessing.result import CardScore
from balance.guessing.verdicts import CardVerdict, slots_used_limits, too_obscure
from balance.language import later, say
from balance.reporting import table as t
from balance.reporting.clues.study import ClueStudy
from balance.reporting.clues.tables import SHIFT, VERDICT, marked_share, shift
from balance.reporting.numbers import Marked, counted, decimal, listed, percent, tick_percent, whole
from balance.reporting.page import Finding, Level

MOST_OF_A_KIND = 5
FAULTS = {
    "answer_in_clue": later("a clue that contains the answer"),
    "answer_word_in_clue": later("a clue that contains a word of the answer"),
    "duplicate_clue": later("a repeated clue"),
    "duplicate_card": later("a repeated card"),
    "missing_number": later("a missing number"),
    "repeated_number": later("a repeated number"),
    "slot_count": later("an odd slot count"),
}


Covering = tuple[Finding, set[str]]  # with the ids of the cards that it speaks of


def clue_findings(study: ClueStudy) -> list[Finding]:
    found = [*_counted_once([*_verdicts(study), *_lint(study)]), *_share(study)]
    found += [Finding("note", text, weight=2) for text in _length_notes(study)]
    return [replace(each, deck=study.deck.name) for each in found]


def default_notice(study: ClueStudy) -> tuple[str, ...]:
    clues = [slot for card in study.deck.cards for slot in card.slots if slot.kind == "clue"]
    if not clues or any(slot.strength is not None for slot in clues):
        return ()
    return (
        say(
            "{name} has no strengths yet, so its figures and verdicts rest on a default of "
            "{default_strength} for every clue. The checks of its text do not.",
            name=study.deck.name,
            default_strength=tick_percent(study.rules.default_strength),
        ),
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
            message = say(
                "{count} more cards are {verdict}: {names}.",
                count=whole(len(rest)),
                verdict=VERDICT.text(verdict),
                names=names,
            )
            if unrated := sum(_rests_on_default(each.score.card) for each in cards[len(shown) :]):
                message += " " + say(
                    "For {unrated} of them, that rests on the default strength.",
                    unrated=whole(unrated),
                )
            yield (
                Finding("fix", message, say("The table of clue cards has every verdict.")),
                set(rest),
            )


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

    def roughly(figure: str) -> str:
        return figure if score.method == "exact" else say("about {figure}", figure=figure)

    used, slots = roughly(decimal(score.slots_used, 1)), len(score.card.slots)
    if judged.verdict == "swingy":
        cause = say("one clue gives it away")
    elif judged.verdict == "too_easy":
        cause = say(
            "a round uses {used} of its {slots} slots, and the least allowed is {least}",
            used=used,
            slots=slots,
            least=decimal(least, 1),
        )
    elif score.unsolved > rules.unsolved_above:
        limit = tick_percent(rules.unsolved_above)
        unsolved = roughly(percent(score.unsolved))
        cause = say(
            "{unsolved} of rounds go unsolved, and the limit is {limit}",
            unsolved=unsolved,
            limit=limit,
        )
    else:
        cause = say(
            "a round uses {used} of its {slots} slots, and the most allowed is {most}",
            used=used,
            slots=slots,
            most=decimal(most, 1),
        )
    message = say(
        "{name} is {verdict}: {cause}.",
        name=name,
        verdict=VERDICT.text(judged.verdict),
        cause=cause,
    )
    if score.method == "exact" and score.mean_position is None:
        message = say("Nobody ever solves {name}.", name=name)
    if _rests_on_default(score.card) and not too_obscure(score, rules):
        default = tick_percent(rules.default_strength)
        message += " " + say(
            "That rests on the default strength of {default}, as most clues have none.",
            default=default,
        )

    if rewrite:
        detail = say(
            'Rewrite clue {number}, "{text}", from a strength of {strength} to about '
            "{new_strength}.",
            number=rewrite.slot.number,
            text=rewrite.slot.text,
            strength=percent(rewrite.strength, 0),
            new_strength=percent(rewrite.new_strength, 0),
        )
        if moved := shift(rewrite):
            detail += " " + say(
                "That moves the mean solve position by {moved} slots.", moved=SHIFT.text(moved)
            )
        if judged.after_rewrite != "ok":
            then = VERDICT.text(judged.after_rewrite)
            detail += " " + say(
                "That alone is not enough: the card would then be {then}.", then=then
            )
    elif too_obscure(score, rules):
        detail = say(
            "No clue can mend that: its familiarity is {familiarity}. Choose a better-known "
            "subject.",
            familiarity=percent(score.card.familiarity, 0),
        )
    else:
        detail = say(
            'No one clue is to blame. Look at its familiarity and its "?" and action slots.'
        )
    return Finding("fix", message, detail, score.card.id)


def _lint(study: ClueStudy) -> Iterator[Covering]:
    def finding(fault: Lint, level: Level) -> Covering:
        name, row = study.names[fault.card.id], study.row(fault.card, fault.slot)
        place = say("{name}, row {row}", name=name, row=row) if row else name
        found = Finding(level, f"{place}: {fault.message}.", fault.fix, fault.card.id)
        return found, {fault.card.id}

    for rule, words in FAULTS.items():
        level: Level = "warning" if rule == "answer_word_in_clue" else "fix"
        faults = [fault for fault in study.lint if fault.rule == rule]
        shown = faults if len(faults) <= MOST_OF_A_KIND + 1 else faults[:MOST_OF_A_KIND]
        yield from (finding(fault, level) for fault in shown)
        if rest := faults[len(shown) :]:
            message = say(
                "There are {count} more cases of {words}.",
                count=whole(len(rest)),
                words=say(words),
            )
            detail = say("The report's table of faults in the text lists them all.")
            yield Finding(level, message, detail), {fault.card.id for fault in rest}


def _length_notes(study: ClueStudy) -> Iterator[str]:
    longest = max(len(card.slots) for card in study.deck.cards)
    for key in ("reader_points", "solver_points"):
        given = len(getattr(study.rules, key))
        if given > 1 and given != longest:
            outcome = (
                say("its last entry repeats") if given < longest else say("the rest are not used")
            )
            yield say(
                "guessing.{key} has {given} entries and the longest card {slots}, so {outcome}.",
                key=key,
                given=given,
                slots=counted(longest, "slot"),
                outcome=outcome,
            )


def _share(study: ClueStudy) -> Iterator[Finding]:
    def reader(score: CardScore) -> str:
        points = score.sample.reader_points if score.sample and score.method != "exact" else None
        interval = (points.low, points.high) if points else None
        marked = Marked(score.reader_points, score.method, interval)
        return say(
            "{marked} on {name}", marked=t.DECIMAL.text(marked), name=study.names[score.card.id]
        )

    if len(study.scores) > 1:
        least, *_, most = sorted(study.scores, key=lambda score: score.reader_points)
        share = next(each for each in study.shares if each.players == study.run.players)
        message = say(
            "Over {cards}, the reader takes {share} of the points.",
            cards=counted(len(study.scores), "clue card"),
            share=t.CHANCE.text(marked_share(share)),
        )
        detail = say(
            "The reader's mean runs from {least} to {most}.", least=reader(least), most=reader(most)
        )
        yield Finding("note", message, detail, weight=1)
