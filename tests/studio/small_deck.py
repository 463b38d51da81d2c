"""A deck of three cards, as the studio's pages get it."""

from balance.studio.source import Source

DECK = """Artist,Name,Goal,Dice,Rerolls,Keep,Chips
=Ann,Six,has(6),1,0,no,9
Bob,Pair,kind >= 2,2,1,grüner Punkt,3
Cy,Half,sum >= 4,1,0,no,2
"""


def source(tmp_path, text=DECK):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    return Source((tmp_path / "deck.csv",), None, (), None, 4, None)
