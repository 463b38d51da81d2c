"""Tells what a save did to a deck."""

from balance.studio.overview import Overview
from balance.text.language import say


def changes(old: Overview, new: Overview) -> dict[str, str]:
    """A sentence for each card that differs, by id. Cards that were edited come first."""
    before, now = ({line.id: line for line in each.lines} for each in (old, new))
    edited, judged = dict[str, str](), dict[str, str]()
    for id, line in now.items():
        was = before.get(id)
        figure = line.figure if was is None else f"{was.figure} → {line.figure}"
        if not new.tasks:
            figure = say("mean slot {slot}", slot=figure)
        if was is None:
            state = say("back in the deck") if id in old.lost else say("new in the deck")
            edited[id] = f"{line.name}: {state}, {figure}, {line.verdict_text}"
            continue
        parts = [figure] if was.figure != line.figure else []
        if was.pay != line.pay:
            parts.append(say("chips {old} → {new}", old=was.pay or "–", new=line.pay or "–"))
        told = edited if parts else judged
        if was.verdict != line.verdict:
            parts.append(say("now {verdict}", verdict=line.verdict_text))
        if parts:
            told[id] = f"{line.name}: {', '.join(parts)}"
    for id, line in before.items():
        if id not in now:
            state = say("left out for a fault") if id in new.lost else say("out of the deck")
            edited[id] = f"{line.name}: {state}"
    return edited | judged
