"""The players' sheet: every card's odds, set to go in the box."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from reportlab import platypus
from reportlab.lib import colors
from reportlab.lib.enums import TA_RIGHT
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph

from balance.defaults import PROGRAM
from balance.games.zocken.players.buying import price_of
from balance.games.zocken.players.result import ADVICE, PLAIN_CHANCE, WHO, PlayersRow, mean_score
from balance.games.zocken.players.rolling import special_rules
from balance.games.zocken.printing.symbols import Symbols, legend, symbols_of
from balance.render import typeset
from balance.render.pages import for_players
from balance.render.provenance import Provenance
from balance.render.settings import page_size
from balance.render.typeset import BOLD, PLAIN, SLANTED, line
from balance.results.finding import Finding
from balance.results.page import Chapter
from balance.run import Run
from balance.text import numbers
from balance.text.language import language, say
from balance.text.phrase import later, phrase

# In points.
TYPE, LEADING = 8, 9.3
MARGIN, FOOT, GUTTER, PADDING = 26, 36, 12, 2
LEAST_COLUMN, LOGO_HEIGHT = 250, 40
SHADES = colors.white, colors.HexColor("#eef1f4")


class Sheet(NamedTuple):
    """The PDF, and a warning if its font lacks some letters."""

    pdf: bytes
    warnings: tuple[Finding, ...]


def players_sheet(chapters: Sequence[Chapter], run: Run, page: str) -> Sheet:
    """The sheet for the task decks among the chapters, on a `page` such as "a4"."""
    made = for_players(Provenance(chapters, run.players, run.seed))
    setter = _Setter(made, run, *page_size(page))
    pdf = setter.pdf()
    if not setter.missing:
        return Sheet(pdf, ())
    letters = "".join(sorted(set().union(*setter.missing.values())))
    message = phrase("The PDF's font lacks these letters: {letters}", letters=letters[:20])
    fix = phrase(
        "They stand in {places}. Change them, or print players.html from a browser.",
        places=later(numbers.listed, list(setter.missing), most=8),
    )
    return Sheet(pdf, (Finding("missing_letters", "warning", message, remedy=fix),))


@dataclass
class _Setter:
    """Lays the sheet out in columns, as ReportLab's flowables."""

    made: Provenance
    run: Run
    width: float
    height: float
    missing: dict[str, set[str]] = field(default_factory=dict)  # letters, by where they stand

    def pdf(self) -> bytes:
        typeset.load_fonts()
        publish = self.run.settings.publish
        title = publish.title or say("Odds for players")

        def margins(canvas: Canvas, _: object) -> None:
            canvas.saveState()
            canvas.setFont(PLAIN, TYPE)
            canvas.setFillGray(0.35)
            number = say("Page {number}", number=canvas.getPageNumber())
            canvas.drawRightString(self.width - MARGIN, FOOT - 14, number)
            canvas.restoreState()

        story, across = self._head(title), self.width - 2 * MARGIN
        taken = sum(part.wrap(across, self.height)[1] for part in story) + 4
        frames = self._columns()
        if taken < self.height / 2:  # else it is too long to stand above the columns
            frames = [self._frame(MARGIN, across, 0, taken), *self._columns(taken)]
            story.append(platypus.FrameBreak())
        column = frames[-1].width
        for chapter in self.made.chapters:
            story += self._deck(chapter, column)
        file = io.BytesIO()
        platypus.BaseDocTemplate(
            file, pagesize=(self.width, self.height), title=line(title), author="",
            subject=line(publish.subtitle or ""), keywords=list(map(line, self.made.lines())),
            creator=PROGRAM, lang=language(), invariant=True, initialFontName=PLAIN,
            pageTemplates=[
                platypus.PageTemplate("front", frames, margins, autoNextPageTemplate="rest"),
                platypus.PageTemplate("rest", self._columns(), margins),
            ],
        ).build(story)  # fmt: skip
        return file.getvalue()

    @property
    def _tallest(self) -> float:
        return self.height - MARGIN - FOOT

    def _frame(self, left: float, width: float, below: float, height: float) -> platypus.Frame:
        return platypus.Frame(
            left, FOOT + self._tallest - below - height, width, height, 0, 0, 0, 0
        )

    def _columns(self, below: float = 0) -> list[platypus.Frame]:
        across = self.width - 2 * MARGIN + GUTTER
        count = max(1, int(across // (LEAST_COLUMN + GUTTER)))
        step = across / count
        return [
            self._frame(MARGIN + at * step, step - GUTTER, below, self._tallest - below)
            for at in range(count)
        ]

    def _note_missing(self, text: str, place: str, font: str = PLAIN) -> None:
        if letters := typeset.missing_letters([text], font):
            self.missing.setdefault(place, set()).update(letters)

    def _text(
        self, text: str, place: str = "", font: str = PLAIN, size: float = TYPE, **more: Any
    ) -> Paragraph:
        """All text passes here, so that no missing letter goes untold."""
        if typeset.missing_letters([text], font):
            font = PLAIN  # it has the most
        self._note_missing(text, place or text, font)
        looks = typeset.style(size, font, leading=size * LEADING / TYPE, **more)
        return typeset.paragraph(text, looks)

    def _head(self, title: str) -> list[Flowable]:
        publish, across = self.run.settings.publish, self.width - 2 * MARGIN
        size = 18 if stringWidth(title, BOLD, 18) < 1.3 * across else 12
        head: list[Flowable] = [self._text(title, "publish.title", BOLD, size)]
        if publish.subtitle:
            head.append(self._text(publish.subtitle, "publish.subtitle", size=10))
        if publish.logo:
            logo = typeset.Logo(typeset.read_logo(publish.logo), across / 4, LOGO_HEIGHT)
            widths = [across - logo.width, logo.width]
            if sum(part.wrap(widths[0] - GUTTER, 0)[1] for part in head) < self._tallest / 3:
                looks = [*_looks(0), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
                looks.append(("RIGHTPADDING", (0, 0), (0, 0), GUTTER))
                head = [platypus.Table([[head, logo]], widths, style=looks)]
            else:
                head.insert(0, logo)
        penalty = any(row.penalty for each in self.made.chapters for row in _rows(each))
        return [*head, platypus.Spacer(0, 4), Symbols(legend(penalty)[1:], TYPE), self._notes()]

    def _notes(self) -> Paragraph:
        tables = (t for each in self.made.chapters if each.players for t in each.players.tables)
        notes = dict.fromkeys(note for table in tables for note in table.notes)
        size = say("The odds hold for a table of {players}.", players=self.run.players)
        return self._text(" ".join([size, *notes]), say("Reading the odds"))

    def _deck(self, chapter: Chapter, width: float) -> Iterator[Flowable]:
        cards = sorted(
            _rows(chapter), key=lambda r: (r.card.chips is None, r.card.chips or 0, -r.odds.value)
        )
        if len(self.made.chapters) > 1:
            yield platypus.CondPageBreak(90)
            yield self._text(Path(chapter.inputs[0].file).stem, "", BOLD, 11, spaceBefore=8)
        for players, who in WHO.items():
            if group := [row for row in cards if row.card.players == players]:
                yield self._group(say(who), group, width)

    def _group(self, heading: str, cards: list[PlayersRow], width: float) -> Flowable:
        """Cards stay whole, and the heading is repeated in every column."""
        figures = [[say("Odds"), say("With extra roll"), say("Buy it?")], *map(_figures, cards)]
        if price_of(self.run.settings.zocken) is None:
            figures = [texts[:1] for texts in figures]
        blanks = [""] * (len(figures[0]) + 1)
        symbols = [Symbols(symbols_of(row.card)[1:], TYPE) for row in cards]
        widths = [
            max(_widest_word([head], PLAIN), _widest_word(texts)) + 2 * PADDING
            for head, *texts in zip(*figures, strict=True)
        ]
        # The extra roll's heading then takes two lines.
        widths[1:2] = [max(each, 42) for each in widths[1:2]]
        rest = width - sum(widths)
        wide = max(each.wrap(rest * 0.55, 0)[0] for each in symbols) + 2 * PADDING + 1
        widths = [rest - wide, wide, *widths]

        def right(texts: list[str], font: str) -> list[Paragraph]:
            return [self._text(text, font=font, alignment=TA_RIGHT) for text in texts]

        rows: list[list[Any]] = [[self._text(heading, "", BOLD, 10), "", *right(figures[0], PLAIN)]]
        looks = [*_looks(PADDING), ("SPAN", (0, 0), (1, 0)), ("VALIGN", (0, 0), (-1, 0), "BOTTOM")]
        looks += [("LINEBELOW", (0, 0), (-1, 0), 0.8, colors.black)]
        looks += [("BOTTOMPADDING", (0, 0), (-1, 0), 2)]
        room, whole = self._tallest - 50, True
        for number, row in enumerate(cards):
            name, first = row.name, len(rows)
            place = line(name)[:40]
            self._note_missing(" ".join(each.label for each in symbols[number].symbols), place)
            words = [self._text(text, place, font) for text, font in _words(row)]
            title = self._text(name, place, BOLD)
            tall = symbols[number].wrap(wide - 2 * PADDING, 0)[1]
            above = _widest_word([name]) > widths[0] - 2 * PADDING or len(name) > 40
            if above:  # too long to stand beside the figures
                rows.append([title, *blanks])
                looks.append(("SPAN", (0, first), (-1, first)))
            tall += title.wrap((width if above else widths[0]) - 2 * PADDING, 0)[1]
            rows.append(
                ["" if above else title, symbols[number], *right(figures[number + 1], BOLD)]
            )
            looks += [("TOPPADDING", (0, first), (-1, first), 1.2)]
            looks += [("TOPPADDING", (1, first), (1, first), 0.9)]
            if words:
                looks.append(("SPAN", (0, len(rows)), (-1, len(rows))))
                rows.append([words, *blanks])
            tall += sum(part.wrap(width - 2 * PADDING, 0)[1] for part in words)
            whole &= tall < room - 4 * LEADING
            span = (0, first), (-1, len(rows) - 1)
            looks += [("NOSPLIT", *span), ("BACKGROUND", *span, SHADES[number % 2])]
            looks.append(("BOTTOMPADDING", (0, len(rows) - 1), span[1], 1.8))
        if not whole:  # a card that fits no column has to be broken
            looks = [look for look in looks if look[0] != "NOSPLIT"]
        return platypus.LongTable(
            rows, widths, style=looks, repeatRows=1, splitInRow=int(not whole), spaceBefore=5
        )


def _rows(chapter: Chapter) -> Sequence[PlayersRow]:
    return chapter.players.tables[0].rows if chapter.players else ()


def _figures(row: PlayersRow) -> list[str]:
    with_roll = PLAIN_CHANCE.text(row.odds_extra_roll)
    return [PLAIN_CHANCE.text(row.odds), with_roll, say(ADVICE[row.buy_extra_roll])]


def _words(row: PlayersRow) -> Iterator[tuple[str, str]]:
    """What stands below a card's name, each with its font."""
    if row.text:
        yield row.text, PLAIN
    if rules := special_rules(row.card):
        yield f"{say('How to roll')}: {rules}", PLAIN
    if mean := mean_score(row):
        yield f"{say('Mean score')}: {mean}", PLAIN
    if row.tip:
        yield f"{say('Tip')}: {row.tip}", SLANTED
    if known := {size: PLAIN_CHANCE.text(p) for size, p in row.odds_by_size.items()}:
        counts, odds = "/".join(map(str, known)), " / ".join(known.values())
        yield say("With {counts} players: {odds}", counts=counts, odds=odds), PLAIN


def _widest_word(texts: Sequence[str], font: str = BOLD) -> float:
    words = (word for text in texts for word in text.split())
    return max((stringWidth(word, font, TYPE) for word in words), default=0) + 0.5


def _looks(padding: float) -> list[Any]:
    every = (0, 0), (-1, -1)
    return [
        ("FONT", *every, PLAIN, TYPE, LEADING),
        ("VALIGN", *every, "TOP"),
        *((f"{side}PADDING", *every, padding) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *every, 0) for side in ("TOP", "BOTTOM")),
    ]
