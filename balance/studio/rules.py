"""Rules: other settings, tried beside the present ones."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from balance import defaults
from balance.errors import BalanceError
from balance.studio import trial
from balance.studio.pages import html
from balance.studio.setting_fields import differences, fields_of, paste_for, tried_rules, typed
from balance.studio.source import Source
from balance.text.language import say
from balance.text.numbers import decimal

if TYPE_CHECKING:
    from balance.studio.rule_games import Trial


def _parts(source: Source, asked: trial.Asked) -> str:
    from balance.studio.rule_games import Trial

    which = trial.deck_choice(asked, dict(enumerate(source.decks)))
    players = trial.players_choice(asked, source)
    games = trial.games_choice(asked, trial.GAMES, defaults.GAMES)
    now = source.judged(which.value)
    table = "zocken" if which.value in source.task_decks else "guessing"
    rules = getattr(now.project.settings, table)
    fields = list(fields_of(rules))
    if getattr(now.deck, "printed", False):  # its log sets the order, whatever the file says
        fields = [field for field in fields if field.name != "order"]
    texts = {field.name: asked.get(field.name, field.text) for field in fields}
    tried, faults = tried_rules(rules, texts)
    answer = fair = ""
    try:
        trial.require_whole(now.deck)
        if now.fault:
            raise BalanceError(now.fault)
        game = Trial(source, which.value, table, tried, players.value, games.value)
        if asked.get("go") == "fair" and table == "zocken" and not faults:
            proposal, start = game.fair_start()
            texts |= {name: typed(value) for name, value in start.items()}
            game = replace(game, tried=tried_rules(rules, texts)[0])
            fair = html(
                "rules-fair.html", found=proposal, players=players.value, typed=tried != rules
            )
        if not faults and game.tried != rules:
            key = game.at, repr(game.tried), game.players, game.games
            work_out = partial(_answer, game, rules) if "go" in asked else None
            answer = trial.remembered(source, key, work_out)
        elif "go" in asked and not (faults or fair):
            raise BalanceError(say("Change a setting first."))
    except BalanceError as error:
        if name := _blamed(error, tried, rules):
            faults = {name: str(error)}
        else:
            answer = html("message.html", message=str(error))
    return html(
        "rules-parts.html",
        shape=f"{source.version} {which.value}",
        choices=(which, players, games),
        table=table,
        fields=fields,
        texts=texts,
        faults=faults,
        answer=fair + answer,
    )


def _blamed(error: BalanceError, tried: Struct, rules: Struct) -> str:
    """The changed setting that keeps a game from being played, if one does."""
    from balance.studio.rule_games import Unplayable

    changed = list(differences(rules, tried))
    if not (isinstance(error, Unplayable) and error.by_change):
        return ""
    return [*(name for name in changed if name in str(error)), *changed][0]


def _answer(game: "Trial", rules: Struct) -> str:
    from balance.settings import load_settings
    from balance.sim.verdicts import STRICT

    source, table = game.source, game.table
    # What the studio was started with is in the figures, so it belongs in the file too.
    stored = getattr(load_settings(source.config), table)
    started = differences(stored, getattr(source.project.settings, table))
    changed = differences(rules, game.tried)
    values = differences(stored, structs.replace(stored, **(started | changed)))
    unused = getattr(game.tried, "unused", {})
    return html(
        "rules-answer.html",
        sides=game.sides(),
        times=decimal(STRICT, 1),
        lost=game.lost_tables(),
        idle={name: say(unused[name]) for name in changed if name in unused},
        paste=paste_for(source.config, table, values) if values else None,
        overridden=[name for name in changed if source.project.sets(f"{table}.{name}")],
    )


routes = trial.trial_routes("rules", _parts)
