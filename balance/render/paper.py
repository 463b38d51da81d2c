"""Where cards lie on a page, with their crop marks, inside what a printer reaches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from balance.errors import BalanceError
from balance.render.settings import page_size
from balance.render.typeset import PLAIN
from balance.text.language import say

Size = tuple[int, int]  # millimetres; all other lengths are points
Drawing = Callable[[Canvas], None]  # draws one side of a card, from its lower left corner
OUT_OF_REACH = 6.35 * mm  # the edge of the paper that common printers leave blank
MARGIN = 8.5 * mm  # the least, which leaves room for a short crop mark
MARK_GAP, MARK = 0.5 * mm, 5 * mm
MOST_BLEED = 10  # millimetres
NOTE_TYPE = 8


@dataclass
class Paper:
    """A grid of cards, upright or turned. Without bleed they touch, so that one cut serves two."""

    name: str  # such as "a4"
    card: Size
    bleed: float = 0

    def __post_init__(self) -> None:
        self.size = page_size(self.name)
        wide, tall = (side * mm + 2 * self.bleed for side in self.card)
        upright, turned = self._grid(wide, tall), self._grid(tall, wide)
        self.turned = turned[0] * turned[1] > upright[0] * upright[1]
        self.across, self.down = turned if self.turned else upright
        self.wide, self.tall = (tall, wide) if self.turned else (wide, tall)
        self.left = (self.size[0] - self.across * self.wide) / 2
        self.bottom = (self.size[1] - self.down * self.tall) / 2

    def _grid(self, wide: float, tall: float) -> tuple[int, int]:
        width, height = (side - 2 * MARGIN + 0.01 for side in self.size)
        return int(width // wide), int(height // tall)

    @property
    def per_page(self) -> int:
        """How many cards a page holds."""
        return self.across * self.down

    def require_room(self) -> None:
        """Refuses a page that holds no card."""
        if not self.per_page:
            wide, tall = (f"{side + 2 * (MARGIN + self.bleed) / mm:g}" for side in self.card)
            raise BalanceError(
                say(
                    'publish.page: "{page}" has no room for a card and its crop marks; '
                    "give {least} or more",
                    page=self.name,
                    least=f"{wide}x{tall}mm",
                )
            )

    def draw_fronts(self, canvas: Canvas, cards: Sequence[Drawing], note: str) -> None:
        """A page of cards between crop marks, with a `note` below if a printer reaches it."""
        for at, draw in enumerate(cards):
            canvas.saveState()
            self._go_to(canvas, at % self.across, at // self.across, 90)
            if not self.bleed:  # a guide for scissors, once the marks are cut away
                canvas.setStrokeGray(0.8)
                canvas.setLineWidth(0.25)
                canvas.rect(0, 0, *(side * mm for side in self.card))
            draw(canvas)
            canvas.restoreState()
        self._draw_marks(canvas)
        if self.bottom - 1.5 * NOTE_TYPE > OUT_OF_REACH:
            canvas.setFont(PLAIN, NOTE_TYPE)
            canvas.setFillGray(1 / 3)
            canvas.drawCentredString(self.left + self.wide / 2, self.bottom - 1.2 * NOTE_TYPE, note)
        canvas.showPage()

    def draw_backs(self, canvas: Canvas, back: Drawing, count: int) -> None:
        """The other side of a page of so many cards, for paper that is flipped on its long edge."""
        if self.size[0] > self.size[1]:
            canvas.translate(*self.size)
            canvas.rotate(180)
        for at in range(count):
            canvas.saveState()
            self._go_to(canvas, self.across - 1 - at % self.across, at // self.across, -90)
            back(canvas)
            canvas.restoreState()
        canvas.showPage()

    def _go_to(self, canvas: Canvas, column: int, row: int, turn: int) -> None:
        """Moves the origin to the card's lower left corner."""
        x, y = (column + 0.5) * self.wide, (self.down - row - 0.5) * self.tall
        canvas.translate(self.left + x, self.bottom + y)
        canvas.rotate(turn * self.turned)
        canvas.translate(*(-side * mm / 2 for side in self.card))

    def _cuts(self, start: float, step: float, count: int) -> list[float]:
        after = {start + at * step + self.bleed for at in range(count)}
        return sorted(after | {start + (at + 1) * step - self.bleed for at in range(count)})

    def _draw_marks(self, canvas: Canvas) -> None:
        def ends(margin: float, side: float) -> list[tuple[float, float]]:
            near = margin - MARK_GAP
            far = max(near - MARK, OUT_OF_REACH + 0.5)
            return [(near, far), (side - near, side - far)]

        canvas.setLineWidth(0.4)
        xs = self._cuts(self.left, self.wide, self.across)
        ys = self._cuts(self.bottom, self.tall, self.down)
        canvas.lines([(x, a, x, b) for a, b in ends(self.bottom, self.size[1]) for x in xs])
        canvas.lines([(a, y, b, y) for a, b in ends(self.left, self.size[0]) for y in ys])
