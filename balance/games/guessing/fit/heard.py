"""Credits each logged round to the words that were read in it."""

from collections.abc import Sequence
from dataclasses import replace

from balance.games.guessing.card import ClueCard, Slot, SlotKind
from balance.games.guessing.fit.records import Round, digest

_MARK = "before round "


def wordings(slot: Slot) -> set[str]:
    """The digests that count as the slot's present text: one for each language."""
    return {digest(text) for text in (slot.text, slot.text_de) if text}


def wording_mark(slot: Slot) -> str:
    """The slot's present wordings as one word."""
    return "/".join(dict.fromkeys(digest(text) for text in (slot.text, slot.text_de) if text))


def is_marked(heard: str) -> bool:
    """Whether this stands for a wording that the log's `rewritten` column says is gone."""
    return heard.startswith(_MARK)


def with_rewrites(rounds: Sequence[tuple[Round, Sequence[int]]]) -> list[Round]:
    """For a log kept by hand, whose rounds each come with the slots rewritten after them.

    Up to there, such a slot gets a mark in place of a digest, which no present wording has.
    A typed round among recorded ones heard what the next recorded one did.
    """
    marks: dict[tuple[str, int], str] = {}
    marked = []
    for at, (each, numbers) in reversed(list(enumerate(rounds))):
        marks |= {(each.card, number): f"{_MARK}{at} {number}" for number in numbers}
        marks |= {(each.card, n): heard for n, heard in zip(each.clues, each.heard, strict=False)}
        heard = tuple(marks.get((each.card, number), "") for number in each.clues)
        marked.append(replace(each, heard=heard) if any(heard) and not each.heard else each)
    return marked[::-1]


def as_heard(
    rounds: Sequence[Round], cards: Sequence[ClueCard]
) -> tuple[list[Round], list[ClueCard], tuple[tuple[str, int], ...]]:
    """Gives each former wording a slot of its own at the end of its card, and names those slots.

    So it lends nothing to the clue that replaced it.
    """
    if not any(each.heard for each in rounds):
        return list(rounds), list(cards), ()
    slots = {card.id: {slot.number: slot for slot in card.printed} for card in cards}
    last = {
        (each.card, number): heard
        for each in rounds
        for number, heard in zip(each.clues, each.heard, strict=False)
        if not is_marked(heard)
    }
    now: dict[tuple[str, int], tuple[SlotKind, set[str]]] = {}
    kinds: dict[str, SlotKind] = {digest("?"): "question"}
    numbers: dict[tuple[str, str], int] = {}
    for card in cards:
        for slot in card.slots:
            place, present = (card.id, slot.number), wordings(slot)
            # Without a deck, the wording heard last is the present one.
            now[place] = slot.kind, present or {last.get(place, "")}
            for heard in present:
                kinds[heard], numbers[card.id, heard] = slot.kind, slot.number
    solving = {each.heard[-1] for each in rounds if each.solved and each.heard}
    rewritten = set()

    def credited(each: Round, number: int, heard: str) -> int:
        kind, present = now.get((each.card, number), (None, ()))  # the slot may have been cut
        if not heard or heard in present:
            return number
        if (each.card, heard) not in numbers:
            own = slots[each.card]
            new = numbers[each.card, heard] = max(own) + 1
            guess: SlotKind = "action" if kind == "action" and heard not in solving else "clue"
            own[new] = Slot(kinds.get(heard, guess), "", None, new)
            if kind == "clue":
                rewritten.add((each.card, number))
        return numbers[each.card, heard]

    def renumbered(each: Round) -> Round:
        read = list(zip(each.clues, each.heard, strict=True))
        taken = {credited(each, number, heard) for number, heard in read if heard}
        # If a clue has since moved to a slot without a digest, that slot read something else.
        clues = (
            credited(each, number, heard or (f"{_MARK}{number}" if number in taken else ""))
            for number, heard in read
        )
        return replace(each, clues=tuple(clues))

    moved = [renumbered(each) if each.heard else each for each in rounds]
    with_old = [replace(card, slots=tuple(slots[card.id].values())) for card in cards]
    return moved, with_old, tuple(sorted(rewritten))


def former_clues(cards: Sequence[ClueCard], with_old: Sequence[ClueCard]) -> set[tuple[str, int]]:
    """The card and number of each clue that `as_heard` has added."""
    every = {(card.id, s.number) for card in with_old for s in card.slots if s.kind == "clue"}
    return every - {(card.id, slot.number) for card in cards for slot in card.slots}


def up_to_former(played: Round, former: set[tuple[str, int]]) -> Round:
    """The round, broken off after the first former clue that it heard.

    A later solve may be that clue's doing. To drop the whole round would favour short ones.
    """
    for count, number in enumerate(played.clues[:-1], 1):
        if (played.card, number) in former:
            return Round(played.card, played.guessers, played.clues[:count], solved=False)
    return played
