"""The columns of a task deck.

A new one is a line in `FIELDS`. If `TaskCard` has an attribute of that name, it gets the value.
"""

from functools import partial

from balance.defaults import TABLE_SIZES
from balance.dice.dice import parse_dice
from balance.games.zocken.deck.values import (
    parse_locked,
    read_chips,
    read_keep,
    read_penalty,
    read_players,
    read_rolls,
)
from balance.goals.parse import parse_goal
from balance.sheets.cells import parse_chance, parse_whole
from balance.sheets.fields import Field
from balance.text.language import N_

ODDS_BY_TABLE = {f"odds_{size}": size for size in TABLE_SIZES}
ODDS = ("odds", *ODDS_BY_TABLE)

_label = partial(Field, label=True, words=True)
_chance = partial(Field, parse=parse_chance, decimal=True)

# The patterns are the rulebook's words, which number the five marks on a card. Where `slips` is
# off, near headings mean something else: "name_en" is another language, and "ideas" no "sides".
FIELDS = {
    "id": _label("#, nr, no, kennung", fix=N_("give the card an id")),
    "name": _label(
        "title, card, titel, karte, kartenname",
        pattern="aufgabenkarte",
        foreign="nome nombre nom naam nazwa",
    ),
    "text": _label(
        "description, task, beschreibung, aufgabe, kartentext",
        pattern="kartenaufgabe",
        listed="text",
    ),
    "players": Field(
        "player, spieler, spielerzahl",
        read_players,
        "1",
        fix=N_("write 1, 2 or all"),
        pattern="1 spieler|mitspieler",
        foreign="jogadores jugadores joueurs giocatori spelers gracze",
    ),
    "chips": Field(
        "chip, reward, payout, belohnung, gewinn",
        read_chips,
        pattern="2 chips",
        foreign="fichas jetons gettoni fiches zetony points pts punkte",
    ),
    "dice": Field(
        "die, dice count, wurfel, wuerfel, wurfelzahl",
        parse_dice,
        pattern="3 wue?rfel",
        foreign="dados des dadi dobbelstenen kosci",
        brackets=True,
    ),
    "sides": Field(
        "die sides, dice sides, sides per die, die size, dice size, wurfelseiten", slips=False
    ),
    "rolls": Field(
        "roll, throws, tries, attempts, wurfe, wuerfe, versuche",
        read_rolls,
        "1",
        fix=N_("write how many rolls are allowed, or unlimited"),
        pattern="4 wue?rfe|(gestreckte )?finger",
        foreign="lancamentos rolagens tiradas lanzamientos lancers lanci worpen rzuty",
    ),
    "keep": Field(
        "keeping, keep dice, hold, dot, behalten, halten, rauslegen",
        read_keep,
        "no",
        fix=N_("write no, yes or lock"),
        pattern="(5 )?(wue?rfel )?(beiseite|zur seite|(he)?raus)( ?legen)?|wue?rfel behalten"
        "|(gruner|roter|gruner roter) punkt|(set|put) (aside( dice)?|dice aside)",
        foreign="manter guardar garder tenere houden",
    ),
    "goal": Field(
        "goals, formula, condition, ziel, formel, bedingung", parse_goal, words=True, brackets=True
    ),
    "odds": _chance("chance, probability, wahrscheinlichkeit"),
    **{
        name: _chance(f"odds {n}, odds{n}, chance {n}", slips=False)
        for name, n in ODDS_BY_TABLE.items()
    },
    "copies": Field(
        "copy, qty, quantity, count, anzahl, menge, stuck, exemplare",
        partial(parse_whole, least=0),
        "1",
        foreign="copias quantidade cantidad quantite",
    ),
    "penalty": Field("", read_penalty, "0", slips=False),
    "locked": Field("gesperrt", parse_locked),
    "tip": _label("tips, tipp"),
    "name_de": _label("name de", slips=False),
    "text_de": _label("text de", slips=False),
    "tip_de": _label("tip de, tipp de", slips=False),
}
