"""Fits a log for `fit`, writes the fitted deck, and says which cards to test next."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path

from msgspec import structs

from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.fitted import write_fitted
from balance.games.guessing.deck.log import Log
from balance.games.guessing.deck.logs import in_folders, load_logs, log_files
from balance.games.guessing.fit.findings import fit_findings, fit_warnings, unwritten
from balance.games.guessing.fit.judged import fit_deck
from balance.games.guessing.fit.records import Fit, with_fit
from balance.games.guessing.fit.result import CardEstimate, FitResult
from balance.games.guessing.scoring.score import score_cards
from balance.games.guessing.scoring.verdicts import judge_cards, next_tests
from balance.games.guessing.wording import card_names
from balance.results.finding import Finding
from balance.run import Run
from balance.settings import Settings
from balance.sheets.deck import pick_file
from balance.sheets.result import deck_warnings, skipped_notices, skipped_rows
from balance.sheets.write.edit import check_target
from balance.text.language import say
from balance.text.phrase import phrase

MOST_TO_TEST = 24  # cards


def open_log(
    path: str | PathLike[str] | None, deck: ClueDeck | None, sheet: str | None, settings: Settings
) -> Log:
    """The log that is named, or else those of the settings, or else the one beside the deck."""
    paths = in_folders([Path(path)] if path else map(Path, settings.decks.logs))
    if deck and not (path or paths):
        paths = [each for each in log_files(settings, deck) if each.is_file()]
    if not paths:
        raise BalanceError(
            say("name a play-test log, here or as log under [decks] in balance.toml")
        )
    if settings.decks.expansions and not deck:
        raise BalanceError(say("--with adds to a deck; name that deck with --deck"))
    return load_logs(paths, deck, settings, sheet)


def measure_fit(
    log: Log,
    deck: ClueDeck | None,
    run: Run,
    out: Path | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> FitResult:
    """Fits the log. With `out`, one file of the deck is written there with its new strengths.

    That file is `only`, or else the last one that was played. `force` replaces an existing `out`.
    """
    ids = {each.card for each in log.rounds}
    tested = [each for each in deck.files if not ids.isdisjoint(each.rows)] if deck else []
    part = deck and pick_file(deck, only, (tested or [deck])[-1], out)
    if out:  # before the fit, which takes long
        check_target(out, force, part.path if part else None)
    fit = fit_deck(log, deck, run.settings.guessing, run.seed, run.step(say("Fitting strengths")))

    warnings = [*(deck_warnings(deck) if deck else ()), *fit_warnings(fit, log, bool(deck), run)]
    if out:
        own = [
            each for each in fit.cards if not part or (each.record and each.card.id in part.rows)
        ]
        remedy = phrase("Check {out} before you use it.", out=out.name)
        doubts = write_fitted(
            part, own, out, force, rounds=log.rounds, printed=fit.order != "random"
        )
        warnings += (Finding("writing", "warning", each, remedy=remedy) for each in doubts)
        if part and only is None:
            warnings += (unwritten(out, part, other) for other in tested if other is not part)
    return _result(fit, log, deck, run, out, warnings)


def _result(
    fit: Fit, log: Log, deck: ClueDeck | None, run: Run, out: Path | None, warnings: list[Finding]
) -> FitResult:
    needed, names = _rounds_needed(fit, run), card_names([each.card for each in fit.cards])
    settled_last = [*needed, *(each.card.id for each in sorted(fit.cards, key=lambda c: -c.doubt))]
    by_need = tuple(dict.fromkeys(settled_last))
    cards = tuple(
        CardEstimate(
            id=each.card.id,
            rounds=each.rounds,
            solved=each.solved,
            doubt=each.doubt,
            familiarity=each.familiarity,
            clues=each.clues,
            deck=(each.card.deck or deck.name) if deck else None,
            label=names[each.card.id],
            more_rounds=needed.get(each.card.id, 0),
        )
        for each in fit.cards
    )
    return FitResult(
        log=log.path.name,
        deck=deck.name if deck else None,
        out=out,
        seed=run.seed,
        rounds=sum(card.rounds for card in cards),
        order="random" if fit.order == "random" else "printed",
        order_from="log" if fit.order == "log" else "setting",
        converged=fit.converged,
        log_likelihood=fit.log_likelihood,
        widths=asdict(fit.scales) | ({"slot": None} if fit.order == "random" else {}),
        cards=cards,
        test_next=by_need[:MOST_TO_TEST],
        by_need=by_need,
        findings=tuple(fit_findings(fit, [names[id] for id in needed], run.players, out)),
        skipped=skipped_rows(deck) if deck else (),
        warnings=tuple(warnings),
        notices=skipped_notices(deck) if deck else (),
    )


def _rounds_needed(fit: Fit, run: Run) -> dict[str, int]:
    """The rounds that would settle each card without a verdict, first the one to test next."""
    rules = run.settings.guessing
    if fit.order != "random":
        rules = structs.replace(rules, order="printed")
    scores = score_cards(
        with_fit([each.card for each in fit.cards], fit), run.players, rules, 0, run.seed
    )
    return {each.card.id: each.rounds for each in next_tests(judge_cards(scores, rules, run.seed))}
