"""The German sentences on how a card is rolled and won."""

from collections.abc import Iterator

from balance.dice.dice import Dice
from balance.goals.german.clauses import Clauses
from balance.goals.german.phrases import amount, either, spelled, times
from balance.goals.syntax import Call, Goal

_KEEPING = {
    "no": "ohne Beiseitelegen",
    "yes": "mit beliebigem Beiseitelegen zwischen den Würfen",
    "lock": "mit Beiseitelegen, doch Beiseitegelegtes bleibt liegen",
}


def sentences(goal: Goal, dice: Dice, rolls: int | None, keep: str, seats: int) -> Iterator[str]:
    say = Clauses(goal, dice)
    several = rolls != 1 or (goal.form == "relay" and seats > 1)
    yield _rolling(goal, dice, rolls, keep, seats)
    if goal.call:
        yield _calling(goal.call, several)
    yield from (_contest if goal.form == "contest" else _winning)(say, several, seats)
    if goal.unless:
        ends = {"contest": "Es gibt aber keine Wertung", "relay": "Es gewinnt aber niemand"}
        lead = ends.get(goal.form, "Verloren ist aber")
        when = "sobald" if several else "wenn"
        yield f"{lead}, was der Wurf auch sonst zeigt, {when} gilt: {say.clause(goal.unless)}"
    if {node.word for node in goal.nodes if node.kind == "history"} & {"prev", "first"}:
        effect = "; eine offene Wertung ist keine" if goal.score else " und zählt weder so noch so"
        yield f"Im ersten Wurf bleibt jeder Rückblick offen{effect}"
    if goal.recalls:
        yield "Für jeden Wurf gilt die Ansage, die für ihn gemacht wurde"
    if seats > 1 and goal.form != "relay":
        if goal.form != "contest":
            yield "Wer zuerst fertig ist, gewinnt das Rennen"
        others = ", sonst der Nächste im Uhrzeigersinn" * (seats > 2)
        yield f"Bei Gleichstand gewinnt der aktive Spieler{others}"


def _rolling(goal: Goal, dice: Dice, rolls: int | None, keep: str, seats: int) -> str:
    usual = [die for die, _ in dice.kinds] == [(1, 2, 3, 4, 5, 6)]
    pool = amount(dice.count, "einem Würfel", "Würfeln") if usual else str(dice)
    players = f"{spelled(seats).capitalize()} Spieler würfeln"
    if goal.form == "relay" and seats > 1:
        turns = "immer weiter"
        if rolls is not None:
            turns = f"höchstens {amount(rolls, 'eine Runde', 'Runden')} lang"
        shared = "; alle Würfe zählen als eine Folge" * any(r.remembers for r in goal.roots)
        return f"{players} reihum je einmal mit {pool}, {turns}{shared}"
    if rolls is None:
        often = "beliebig oft"
    elif rolls == 1:
        often = "einmal"
    else:
        often = f"{'genau' if goal.all_rolls or goal.form == 'every' else 'bis zu'} {times(rolls)}"
    how = f"{often} mit {pool}"
    if rolls != 1 and dice.count > 1:
        how += f", {_KEEPING['no' if goal.form == 'relay' else keep]}"
    if seats == 1:
        return f"Gewürfelt wird {how}"
    return f"{players} {'nacheinander' if goal.form == 'contest' else 'gleichzeitig'}, jeder {how}"


def _calling(call: Call, several: bool) -> str:
    values = call.values
    options = either([f"„{v}“" if isinstance(v, str) else str(v) for v in values])
    low = values[0]
    if isinstance(low, int) and len(values) > 3 and values == tuple(range(low, low + len(values))):
        options = f"eine Zahl von {low} bis {values[-1]}"
    when = "jedem" if call.each else "dem ersten"
    return f"Vor {when if several else 'dem'} Wurf wird {options} angesagt"


def _winning(say: Clauses, several: bool, seats: int) -> list[str]:
    goal = say.goal
    first, *later = map(say.clause, goal.stages)
    win = "Gewonnen ist" if seats == 1 else "Fertig ist man"
    if goal.form == "relay" and seats > 1:
        return [f"Es gewinnt, wer den ersten Wurf macht, für den gilt: {first}"]
    if later:
        done = "beides" if len(later) == 1 else "alles"
        return [
            f"Zuerst muss in einem Wurf gelten: {first}",
            *(f"Danach, neu mit allen Würfeln, muss in einem Wurf gelten: {s}" for s in later),
            f"{win}, sobald {done} der Reihe nach gelungen ist",
        ]
    if goal.form == "every":
        return [f"{win}, wenn in jedem Wurf gilt: {first}"]
    if not several:
        return [f"{win}, wenn gilt: {first}"]
    return [f"{win}, {'wenn im letzten Wurf' if goal.all_rolls else 'sobald'} gilt: {first}"]


def _contest(say: Clauses, several: bool, seats: int) -> list[str]:
    goal = say.goal
    assert goal.score
    said = ["Aufhören ist jederzeit erlaubt"] if several and not goal.all_rolls else []
    lead = "Nach dem letzten Wurf ist die Wertung" if several else "Die Wertung ist"
    said.append(f"{lead} {say.value(goal.score)}")
    if goal.stages:
        said.append(f"Sie zählt nur, wenn gilt: {say.clause(goal.stages[0])}")
    best = f"Die {'niedrigste' if goal.least else 'höchste'} Wertung gewinnt"
    return [*said, best + ", ohne Gegner also jede" * (seats == 1)]
