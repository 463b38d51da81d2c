"""Clue cards from short lists: a number is a clue's strength, "?" and "!" are special slots."""

from hypothesis import strategies as st

from balance.games.guessing.card import ClueCard, Slot

KINDS = {"?": "question", "!": "action"}


def card(slots, familiarity=1.0, id="card"):
    built = tuple(
        Slot(KINDS[slot], slot, None, number) if slot in KINDS else Slot("clue", "", slot, number)
        for number, slot in enumerate(slots, 1)
    )
    return ClueCard(id, id, "thing", built, familiarity)


def slot_lists(most):
    slot = st.sampled_from(["?", "!", 0.0, 0.03, 0.2, 0.45, 0.7, 1.0])
    return st.lists(slot, min_size=1, max_size=most)
