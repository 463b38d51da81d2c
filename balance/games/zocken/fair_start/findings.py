"""What `--fair-start` has to say of the starts that it tried."""

from collections.abc import Iterator

from msgspec import structs

from balance.games.zocken.fair_start.measure import FAIR_GAP, Trial, Trials
from balance.games.zocken.fair_start.tables import lost_tables
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import ZockenRules
from balance.results.finding import Edit, Finding
from balance.sim.findings import PLAY_MORE
from balance.sim.verdicts import SLIGHT
from balance.text.numbers import counted, listed
from balance.text.phrase import Text, joined, later, phrase
from balance.text.seats import ordinal


def toml_line(edit: Edit) -> str:
    """As it stands under [zocken]."""
    return f"{edit.field.removeprefix('zocken.')} = {edit.value}"


def _changes(best: Trial, today: ZockenRules) -> dict[str, tuple[int, ...]]:
    """The settings that give the best start."""
    players = len(best.chips)
    changes = (
        ("start_chips", today.starting_chips(players), best.chips),
        ("extra_cards", today.extra_hand(players), best.extra_cards),
    )
    return {key: new for key, old, new in changes if new != old}


def start_findings(
    trials: Trials, setup: Setup, today: ZockenRules, checker: str | None
) -> Iterator[Finding]:
    """The answer with its edits, and then whatever is still wrong. `checker` is the second bot.

    The search began with `setup`, whose start is not that of `today` if that cannot be played.
    """
    best, changes = trials.best, _changes(trials.best, today)
    edits = tuple(Edit(None, f"zocken.{key}", list(new)) for key, new in changes.items())
    answer = _answer(trials, playable=setup.rules == today)
    if edits:
        only = phrase(
            "This start is for {players} players only: a smaller table uses its first numbers, "
            "and a larger one repeats the last.",
            players=setup.players,
        )
        answer = joined(answer, only)
    if best.too_few:
        yield Finding(
            "too_few_games",
            "note",
            phrase("Too few games were finished to tell whether this start is fair."),
            remedy=PLAY_MORE,
        )
    lines = list(map(toml_line, edits))
    remedy = phrase("Under [zocken] in balance.toml, set {lines}.", lines=later(listed, lines))
    yield Finding("fair_start", "note", answer, remedy=remedy if edits else "", edits=edits)
    cards = sum(each.card.copies for each in setup.cards)
    yield from lost_tables(today, structs.replace(today, **changes), cards)
    if best.too_few:
        return
    if not best.even:
        yield _still_uneven(best)
    if not checker:
        yield Finding("unchecked", "note", phrase("No second kind of bot checked this start."))
    elif best.gap(1) > FAIR_GAP and (best.even or best.gap(1) > trials.now.gap(1)):
        yield Finding(
            "depends_on_bots",
            "warning",
            phrase(
                "With {bot} bots this start leaves the seats {gap} apart, so what is fair depends "
                "on how people play.",
                bot=checker,
                gap=_points(best.gap(1)),
            ),
            remedy=phrase(
                "Try it in a play test, or search with those bots: --bots {bot}.", bot=checker
            ),
        )


def _points(gap: float) -> Text:
    return later(counted, max(1, round(100 * gap)), "percentage point", "percentage points")


def _chips(trial: Trial) -> Text:
    return later(listed, [str(each) for each in trial.chips], most=None)


def _answer(trials: Trials, playable: bool) -> Text:
    now, chips, card, best = trials.now, trials.chips, trials.card, trials.best
    gap = _points(chips.gap())
    if playable and chips is now and (now.even or now.too_few):
        return phrase(
            "Keep the starting chips: the best and worst seat are about {gap} apart.", gap=gap
        )
    said: Text = phrase(
        "With starting chips of {chips}, the best and worst seat are about {gap} apart.",
        chips=_chips(chips),
        gap=gap,
    )
    if not playable:
        why = phrase("Today's start cannot be played by {players} players.", players=len(now.chips))
        said = joined(why, said)
    elif chips is now:
        said = phrase("The best and worst seat stay about {gap} apart.", gap=gap)
    else:
        before = phrase(
            "With {chips}, and all else the same, they would be {gap} apart.",
            chips=_chips(now),
            gap=_points(now.gap()),
        )
        said = joined(said, before)
    if not (chips.even or chips.too_few):
        said = joined(phrase("Chips alone cannot even the seats."), said)
    if card:
        said = joined(said, _with_card(now, card, best is card))
    if playable and now.warned and best.even and not best.too_few:
        said = joined(said, phrase("The new start ends the warning about the seats."))
    return said


def _with_card(now: Trial, card: Trial, better: bool) -> Text:
    if not better:
        return phrase("One more card in the early seats' hands, or the late ones', is no better.")
    seats = len(now.chips)
    more = [at for at in range(seats) if card.extra_cards[at] > now.extra_cards[at]]
    return phrase(
        "If the {seats} player gets one more card in hand, and the starting chips are {chips}, "
        "the seats are about {gap} apart.",
        seats=later(listed, [later(ordinal, at, seats) for at in more]),
        chips=_chips(card),
        gap=_points(card.gap()),
    )


def _still_uneven(best: Trial) -> Finding:
    why = phrase("Even the best start found leaves the seats {gap} apart.", gap=_points(best.gap()))
    if best.warned:
        why = phrase(
            "The seats get a warning even with the best start found, as one is more than {slight} "
            "from an equal share.",
            slight=_points(SLIGHT),
        )
    remedy = phrase("Play several games, and let each player start in turn.")
    return Finding("seat_advantage", "warning", why, remedy=remedy)
