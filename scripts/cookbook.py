"""Write the tables of docs/cookbook.md from balance/explain/recipes.csv."""

import re
from pathlib import Path

from balance.explain.recipes import Recipe, recipes
from balance.games.zocken.card import solve_card
from balance.games.zocken.deck.draft import Draft

PAGE = Path(__file__).resolve().parent.parent / "docs/cookbook.md"


def line(recipe: Recipe) -> str:
    draft = Draft(recipe.goal, recipe.dice, recipe.rolls, recipe.keep, recipe.players)
    odds = solve_card(draft.card(), 4).odds
    figure = f"{odds.p:.1%}" if odds.mean is None else f"mean {odds.mean:.2f}"
    setup = (recipe.players, recipe.dice, recipe.rolls, recipe.keep)
    cells = [cell if cell.isalnum() else f"`{cell}`" for cell in setup]
    return f"| {' | '.join([recipe.text, *cells, f'`{recipe.goal}`', figure])} |\n"


def page() -> str:
    def table(found: re.Match[str]) -> str:
        return found[1] + "".join(line(each) for each in recipes() if each.topic == found[2])

    section = r"(?m)^(## (.*)\n(?:.*\n)*?\|---.*\n)(?:\|.*\n)*"
    return re.sub(section, table, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
