"""The overview card: the game's chip actions and their prices."""

from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.printing.symbols import draw_shape
from balance.games.zocken.rules import ZockenRules
from balance.render.cutouts import Face, Row
from balance.render.typeset import BOLD, PLAIN, SLANTED
from balance.text.language import N_, say
from balance.text.numbers import counted

_EFFECTS = {
    "extra_roll": N_("Roll once more in this attempt."),
    "discard": N_("After a miss, discard the card and draw another."),
    "swap": N_("Give an opponent a card, then draw one of theirs blind."),
    "force_draw": N_("An opponent of your choice draws a card."),
    "extra_turn": N_("Play another turn after this one."),
}


@dataclass(frozen=True)
class OverviewFace(Face):
    """What chips can buy."""

    sizes = ((63, 88),)
    strip = 20
    foot_type = 6

    rules: ZockenRules

    def rows(self, size: float) -> tuple[list[Row], list[Row]]:
        """The actions, cheapest first, and at the bottom how many a turn may have."""
        prices = dict(zip(ACTIONS, self.rules.costs, strict=True))
        top = []
        for name in sorted(self.rules.open_actions, key=prices.__getitem__):
            price = counted(prices[name], "chip", "chips") if prices[name] else say("free")
            top.append(Row(f"{say(ACTIONS[name].label)}: {price}", BOLD, size, size * 0.6, 0))
            top.append(Row(_effect(name, self.rules), PLAIN, size, 0, 0))
        once = say("At most one action a turn.")
        return top, [Row(once, SLANTED, min(size, 8), size * 0.8, ruled=True)]

    def draw_strip(self, canvas: Canvas, width: float, top: float) -> None:
        """A chip, and the heading."""
        draw_shape(canvas, "chips", 0, top - 15, 15)
        canvas.setFont(BOLD, 12)
        canvas.drawString(20, top - 12, self.name)
        canvas.setLineWidth(0.5)
        canvas.line(0, top - self.strip, width, top - self.strip)


def _effect(name: str, rules: ZockenRules) -> str:
    """An action that has no words here is known by its label alone."""
    if name == "discard" and not rules.discard_lost_card:
        return say("If nobody won your card, discard it and draw another.")
    return say(_EFFECTS[name]) if name in _EFFECTS else ""


def overview_cards(rules: ZockenRules, players: int) -> list[OverviewFace]:
    """One for each player. A game without chip actions has none."""
    face = OverviewFace("overview", players, "", say("Chip actions"), rules)
    return [face] if rules.open_actions else []
