"""The first promise: the reference and the Python page lose no name that a release gave them."""

from scripts.release_names import RELEASED, documented, names_in

PAGE = """## Flags
### `odds DECK`
- `--explain` Says more.
## Settings
`[zocken]`: `bank=36`, `hand_sizes=[6,5]`
## Headings
**A task deck.** `dice`: die, dice count.
## JSON fields
**odds**: `seed, cards{id, mc±}`
"""


def test_each_kind_of_name_is_found():
    assert set(names_in(PAGE)) == {
        "flag --explain",
        *("setting zocken.bank", "setting zocken.hand_sizes"),
        *("heading task deck: dice", "heading task deck: die", "heading task deck: dice count"),
        *("field odds: seed", "field odds: cards", "field odds: cards.id", "field odds: cards.mc"),
        *(f"field odds: cards.mc.{part}" for part in ("value", "low", "high")),
    }


def test_no_released_name_is_lost():
    released = set(RELEASED.read_text("utf-8").splitlines())
    assert len(released) > 1000
    assert sorted(released - documented()) == []
