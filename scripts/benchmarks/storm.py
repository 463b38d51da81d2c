"""Best play by the model checker Storm, in exact mode. Only the benchmarks import it."""

import tempfile
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import stormpy

from scripts.benchmarks.goals import FACES, Goal


def model(goal: Goal, dice: int, rolls: int) -> str:
    """Face counts are the state. Dice are thrown, and picked up, one at a time."""
    counts = " ".join(f"c{face}: [0..{dice}] init 0;" for face in FACES)
    throw = " + ".join(f"1/6: (c{face}'=c{face}+1) & (picking'=false)" for face in FACES)
    first = "\n".join(
        f"[] lying={dice} & left>0 & c{face}>0 & !met"
        f" -> (c{face}'=c{face}-1) & (left'=left-1) & (picking'=true);"
        for face in FACES
    )
    more = "\n".join(f"[] picking & c{face}>0 -> (c{face}'=c{face}-1);" for face in FACES)
    return f"""mdp
        formula lying = c1+c2+c3+c4+c5+c6;
        formula met = {goal.prism};
        module player
            {counts}
            left: [0..{rolls - 1}] init {rolls - 1};
            picking: bool init false;
            [] lying<{dice} -> {throw};
            {first}
            {more}
        endmodule
        label "won" = lying={dice} & met;
    """


def checker(goal: Goal, dice: int, rolls: int) -> Callable[[], Fraction]:
    """Parses the model now; the function returned builds and checks it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "card.prism")
        path.write_text(model(goal, dice, rolls))
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties('Pmax=? [F "won"]', program)

    def check() -> Fraction:
        built = stormpy.build_model[stormpy.Rational](program, properties)
        result = stormpy.model_checking(built, properties[0], only_initial_states=True)
        return Fraction(str(result.get_value(built.initial_states[0])))

    return check
