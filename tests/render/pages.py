"""A page whose printed text would sort wrongly, with card text that looks like markup."""

from fractions import Fraction

from balance.render.html import as_html
from balance.results import plots as plot_style
from balance.results import table as t
from balance.results.finding import Finding
from balance.results.page import Findings, Page, Plot, Section
from balance.text import numbers
from balance.text.language import speaking
from balance.text.numbers import Marked

MARKUP = '</script><script>alert(1)</script>"><img src=x onerror=alert(2)> {all} $& $\\oops{$'
ALMOST_HALF = Fraction(2**200 - 1, 2**201)
CARDS = [
    ("Zebra", Fraction(1, 2), 1200),
    ("Äpfel", ALMOST_HALF, 9),
    ("Card 10", Fraction(1, 11), 10),
    ("Blank", None, None),
    ("Card 9", Fraction(1, 1296), -3),
]
COLUMNS = [
    t.Column("Card", t.TEXT, lambda c: c[0]),
    t.Column("Odds", t.CHANCE, lambda c: c[1] and Marked(c[1], "numeric")),
    t.Column("Tries", t.ONE_IN, lambda c: c[1]),
    t.Column("Fraction", t.FRACTION, lambda c: c[1] and str(c[1])),
    t.Column("Chips", t.WHOLE, lambda c: c[2]),
    t.Column("Worded", t.FIGURES, lambda c: numbers.decimal(c[2] * 1.01) if c[2] else "?"),
]


def draw():
    figure = plot_style.new_figure(3)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 2.5])
    axes.set_title(f"骰子 🎲 पासा {MARKUP}")
    return figure


def page_text(lang):
    wordy = [
        t.Column("Card", t.TEXT, lambda text: text[:60]),
        t.Column("Text", t.TEXT, lambda text: text),
        *(t.Column(f"{size} players", t.CHANCE, lambda _: 0.25) for size in range(2, 10)),
        t.Column(MARKUP, t.TEXT, lambda text: text),
    ]
    notes = tuple(Finding("remark", "note", f"Remark {n}", detail=MARKUP) for n in range(3))
    with speaking(lang):
        blocks = (
            Findings((Finding("markup", "fix", MARKUP), *notes)),
            t.Table("odds", "Figures", COLUMNS, CARDS),
            t.Table("texts", "Texts", wordy, [MARKUP, "W" * 200, "Roll three dice. " * 20]),
            Plot("line", MARKUP, MARKUP, MARKUP, draw),
        )
        return as_html(Page(MARKUP, "W" * 80, (MARKUP,), (Section("W" * 80, blocks, MARKUP),)))
