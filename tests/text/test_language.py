from string import Formatter

import pytest

from balance.text.language import digits, say, speaking
from balance.text.numbers import counted
from scripts import translate


def forms(text):
    return [text] if isinstance(text, str) else text


def fields(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


@pytest.mark.parametrize("path", translate.CATALOGUES, ids=lambda path: path.parts[-3])
def test_a_catalogue_has_every_sentence_with_its_fields_and_no_other(path):
    catalogue = translate.update(translate.read(path))
    assert translate.untranslated(catalogue) == []
    assert list(catalogue.obsolete) == []
    pairs = [pair for m in catalogue for pair in zip(forms(m.id), forms(m.string), strict=True)]
    assert [english for english, text in pairs if fields(english) != fields(text)] == []


def test_the_language_holds_only_within_its_block():
    with speaking("de"):
        assert (say("never"), digits("1,234.5"), say("")) == ("nie", "1.234,5", "")
        assert [counted(n, "card", "cards") for n in (1, 2)] == ["1 Karte", "2 Karten"]
    assert (say("never"), digits("1,234.5")) == ("never", "1,234.5")
