"""Text that is worded when it is shown, in the language of that moment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ParamSpec, TypeAlias

from balance.text.language import say

Figures = ParamSpec("Figures")


@dataclass(frozen=True)
class Phrase:
    """A function that words some figures, and those figures. `str` gives the words.

    A phrase may stand among the figures of another. It can be pickled if its function stands at
    the top of a module, which the studio's workers need.
    """

    write: Callable[..., object]
    parts: tuple[object, ...] = field(hash=False)
    figures: Mapping[str, object] = field(hash=False)

    def __str__(self) -> str:
        return str(self.write(*self.parts, **self.figures))


Text: TypeAlias = str | Phrase  # a plain string is the same in every language, as a name is


def phrase(english: str, /, **figures: object) -> Phrase:
    """As `say`, but translated and filled in only when it is shown."""
    return Phrase(say, (english,), figures)


def later(
    write: Callable[Figures, object], /, *parts: Figures.args, **figures: Figures.kwargs
) -> Phrase:
    """What `write` will make of these arguments, as in `later(percent, 0.25)`."""
    return Phrase(write, parts, figures)


def joined(*texts: Text) -> Phrase:
    """Sentences one after the other, leaving out the empty ones."""
    return later(_spaced, texts)


def _spaced(texts: tuple[Text, ...]) -> str:
    return " ".join(filter(None, map(str, texts)))
