"""What `--fair-start` has to say of the starts that it tried."""

from collections.abc import Iterator

from balance.games.zocken.fair_start.measure import FAIR_GAP, Trial, Trials
from balance.results.finding import Edit, Finding
from balance.sim.findings import PLAY_MORE
from balance.sim.verdicts import SLIGHT
from balance.text.numbers import counted, listed
from balance.text.phrase import Text, joined, later, phrase
from balance.text.seats import ordinal


def toml_line(edit: Edit) -> str:
    """As it stands under [zocken]."""
    return f"{edit.field.removeprefix('zocken.')} = {edit.value}"


def _edits(trials: Trials) -> tuple[Edit, ...]:
    """The settings that give the best start."""
    now, best = trials.now, trials.best
    changes = (
        ("zocken.start_chips", now.chips, best.chips),
        ("zocken.extra_cards", now.extra_cards, best.extra_cards),
    )
    return tuple(Edit(None, key, list(new)) for key, old, new in changes if new != old)


def start_findings(trials: Trials, checker: str | None) -> Iterator[Finding]:
    """The answer with its edits, and then whatever is still wrong. `checker` is the second bot."""
    best, edits = trials.best, _edits(trials)
    if best.too_few:
        yield Finding(
            "too_few_games",
            "note",
            phrase("Too few games were finished to tell whether this start is fair."),
            remedy=PLAY_MORE,
        )
    lines = list(map(toml_line, edits))
    remedy = phrase("Under [zocken] in balance.toml, set {lines}.", lines=later(listed, lines))
    yield Finding(
        "fair_start", "note", _answer(trials), remedy=remedy if edits else "", edits=edits
    )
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


def _answer(trials: Trials) -> Text:
    now, chips, card, best = trials.now, trials.chips, trials.card, trials.best
    gaps = {"gap": _points(chips.gap()), "now": _points(now.gap())}
    if chips is now and (now.even or now.too_few):
        return phrase(
            "Keep the starting chips: the best and worst seat are about {gap} apart.", **gaps
        )
    said: Text = phrase(
        "With starting chips of {chips}, the best and worst seat are about {gap} apart, "
        "instead of {now}.",
        chips=later(listed, [str(each) for each in chips.chips], most=None),
        **gaps,
    )
    if chips is now:
        said = phrase("The best and worst seat stay about {gap} apart.", **gaps)
    if not (chips.even or chips.too_few):
        said = joined(phrase("Chips alone cannot even the seats."), said)
    if card:
        said = joined(said, _with_card(now, card, best is card))
    if now.warned and best.even and not best.too_few:
        said = joined(said, phrase("The warning about the seats then goes."))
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
        chips=later(listed, [str(each) for each in card.chips], most=None),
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
