"""Solves, rolls and prices the variants of an idea for `try`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from fractions import Fraction

from balance import defaults
from balance.errors import BalanceError, TaskError
from balance.explain.traps import traps
from balance.explain.traps.keeping import totals_of_dice
from balance.games.zocken.analysis import TaskAnalysis, basis_of, trials_of
from balance.games.zocken.card import SampledCard, SolvedCard, sample_cards, skill_of, solve_card
from balance.games.zocken.chances.figures import meaning_of, with_figures
from balance.games.zocken.idea.placement import Placement, can_pay, placement
from balance.games.zocken.idea.result import TryResult, VariantOdds, variant_notes
from balance.games.zocken.idea.target import Target
from balance.games.zocken.variants import Variant
from balance.games.zocken.warnings import alarms, play_notices
from balance.games.zocken.wording import NO_KEEP
from balance.goals.syntax import Goal
from balance.results.finding import Finding
from balance.run import Run
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import joined, later, phrase


def measure_idea(
    goal: Goal,
    variants: Sequence[Variant],
    run: Run,
    target: Target | None = None,
    deck: TaskAnalysis | None = None,
    keep_named: bool = True,
) -> TryResult:
    """The odds of each variant, how near it is to `target`, and what it should pay in `deck`.

    A variant that cannot be solved keeps its row, with the error. If none can, that is raised.
    """
    solved, errors = _solve(goal, variants, run)
    places = _placements(solved, deck) if deck else {}
    sampled = sample_cards(solved, trials_of(run), run.seed, run.step(say("Rolling dice")))
    misses = {each.card.id: target.miss(each.odds) for each in solved} if target else {}
    rows = {each.name: _row(goal, each, errors.get(each.name), misses) for each in variants}
    for each in sampled:
        id = each.card.id
        rows[id] = _measured(rows[id], each, run, deck, places.get(id))
    cards = tuple(rows.values())
    middle = float(target.low + target.high) / 2 if target else None
    by_mean = target.is_mean if target else goal.form == "score"
    result = TryResult(
        warnings=(
            *alarms(sampled, lambda id: rows[id].label),
            *_doubts(cards),
            *_flag_warnings(goal, variants, run, keep_named),
        ),
        notices=play_notices(run.play),
        players=run.players,
        goal=goal.text,
        play=run.play,
        seed=run.seed,
        trials=trials_of(run),
        target=None if by_mean else middle,
        target_mean=middle if by_mean else None,
        target_range=(float(target.low), float(target.high)) if target else None,
        cards=cards,
        notes=(*variant_notes(cards, run.play), *_take_back_note(solved, run)),
        by_mean=by_mean,
    )
    return result.with_deck(deck.deck) if deck else result


def _solve(
    goal: Goal, variants: Sequence[Variant], run: Run
) -> tuple[list[SolvedCard], dict[str, TaskError]]:
    solved, errors = [], {}
    progress = run.step(say("Solving variants"))
    for done, variant in enumerate(variants, 1):
        try:
            solved.append(solve_card(variant.card(goal), run.players, basis_of(run)))
        except TaskError as error:
            errors[variant.name] = error
        if progress:
            progress(done, len(variants))
    if not solved:
        raise errors[variants[0].name]
    return solved, errors


def _placements(solved: Sequence[SolvedCard], deck: TaskAnalysis) -> dict[str, Placement]:
    if not all(map(can_pay, solved)):
        raise BalanceError(
            say('a card cannot pay a negative score or a "least" one; leave out --deck')
        )
    cards, settings, names = tuple(deck.solved.values()), deck.run.settings.rewards, deck.names
    return {new.card.id: placement(new, cards, settings, lambda c: names[c.id]) for new in solved}


def _row(
    goal: Goal, variant: Variant, error: TaskError | None, misses: Mapping[str, Fraction]
) -> VariantOdds:
    miss = misses.get(variant.name)
    return VariantOdds(
        id=variant.name,
        name=variant.name,
        label=variant.label,
        goal=goal.text,
        dice=str(variant.dice),
        rolls=variant.rolls or "unlimited",
        keep=variant.rules.after(variant.keep),
        players=str(variant.players),
        copies=1,
        chips=None,
        nearest=miss == min(misses.values()) if misses else None,
        miss=miss,
        error=str(error) if error else None,
    )


def _measured(
    row: VariantOdds,
    sampled: SampledCard,
    run: Run,
    deck: TaskAnalysis | None,
    place: Placement | None,
) -> VariantOdds:
    task, odds = sampled.card.task, sampled.odds
    assert task
    skill = skill_of(sampled.card, run.players, basis_of(run))
    if deck:
        doubts = deck.traps_of(SolvedCard(sampled.card, skill.best or odds), pays=True)
    else:
        doubts = traps(task, skill.best or odds, box=run.settings.zocken.dice_in_box)
    row = replace(
        with_figures(row, sampled, skill, run.play),
        **asdict(meaning_of(task, len(odds.seats))),
        warnings=tuple(trap.text for trap in doubts),
        traps=doubts,
    )
    if place is None:
        return row
    return replace(
        row, suggested=place.suggested, range=place.range, neighbours=place.neighbours, place=place
    )


def _doubts(cards: Sequence[VariantOdds]) -> Iterator[Finding]:
    """Each doubt once, with the variants that it is about unless that is all of them."""
    alike = {trap.text: trap for card in cards for trap in card.traps}
    for text, trap in alike.items():
        labels = [card.label for card in cards if text in card.warnings]
        where = phrase("For {variants}.", variants=later(listed, labels))
        yield (
            trap if len(labels) == len(cards) else replace(trap, remedy=joined(trap.remedy, where))
        )


def _take_back_note(solved: Sequence[SolvedCard], run: Run) -> Iterator[str]:
    """Why the extra roll is worth little or nothing on a card like Farkle."""
    tasks = (each.card.task for each in solved if each.odds.extra_roll)
    strict = any(t and t.goal.unless and t.rules.only and t.rules.at_least for t in tasks)
    if strict and run.settings.zocken.take_back:
        yield say(
            "The extra roll cannot take back a throw in which no die may be set aside, because "
            '"at least" and "only" apply to it too.'
        )


def _flag_warnings(
    goal: Goal, variants: Sequence[Variant], run: Run, keep_named: bool
) -> Iterator[Finding]:
    goes_round = goal.form in ("relay", "potato")
    could_keep = any(each.rolls != 1 and each.dice.count > 1 for each in variants)
    if could_keep and not (keep_named or goes_round or totals_of_dice(goal)):
        remedy = phrase("To set dice aside, add --keep yes.")
        yield Finding("no_keep", "warning", phrase(NO_KEEP), remedy=remedy)
    if run.players != defaults.PLAYERS and all(each.players != "all" for each in variants):
        yield Finding(
            "table_size",
            "warning",
            phrase("--players sets the table size, which matters only to all-player cards."),
            remedy=phrase("Say who rolls with --for 2 or --for all."),
        )
