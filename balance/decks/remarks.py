"""Warnings in both languages: a deck is read before anyone says which one a report is in."""

from balance.language import language, say, speaking


class Remark(str):
    """English text that knows its German."""

    german: str


def remark(english: str, /, **fields: object) -> Remark:
    """As `say`. Fields may be remarks themselves."""
    with speaking("de"):
        german = say(english, **{name: spoken(field) for name, field in fields.items()})
    return both(english.format(**fields), german)


def both(english: str, german: str) -> Remark:
    text = Remark(english)
    text.german = german
    return text


def in_german(text: object) -> str:
    return text.german if isinstance(text, Remark) else str(text)


def spoken(text: object) -> str:
    """In the current language."""
    return in_german(text) if language() == "de" else str(text)
