"""Roll it, without a server."""

from dataclasses import asdict

import pytest

from balance.explain.recipes import recipes
from balance.games.zocken.deck.draft import Draft
from balance.games.zocken.draft.rolling import draft_roll
from balance.project.project import Project
from balance.studio import roll
from tests.studio.small_deck import source

RUN = Project().plan(4)


@pytest.mark.parametrize("recipe", recipes()[9::2], ids=lambda recipe: recipe.goal)
def test_the_best_choice_can_be_made_on_the_table(recipe, tmp_path):
    draft = Draft(recipe.goal, recipe.dice, recipe.rolls, recipe.keep, recipe.players)
    moves = []
    while (table := draft_roll(draft, RUN, 1, moves)).won is None:
        kept = " ".join(sorted(die.key for die in table.hand if die.best))
        offered = [o.move for key, o in table.rolls.items() if key.startswith(f"{kept}|")]
        assert 0 in offered or table.stop.move == 0
        moves.append(0)
    query = asdict(draft) | {"seed": "1", "moves": " ".join(map(str, moves))}
    assert 'class="die' in roll._roll(source(tmp_path), query)["html"]


def test_a_card_too_big_to_roll_says_why(tmp_path):
    answer = roll._roll(source(tmp_path), {"goal": "straight >= 9 and sum > 900", "dice": "90d20"})
    assert "cannot be rolled here" in answer["html"]
