"""Stand-ins for the signs that a terminal's encoding lacks, and for control codes."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

STAND_INS = "balance.stand_ins"  # an error handler, for `str.encode` and for streams
_SIGNS = {
    **dict(zip("±→×≥≤≠⁄∞", ("+/-", "->", "x", ">=", "<=", "!=", "/", "unlimited"), strict=True)),
    **dict(zip("äöüÄÖÜß", ("ae", "oe", "ue", "Ae", "Oe", "Ue", "ss"), strict=True)),
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("„“”«»", '"'),
    **dict.fromkeys("‚‘’", "'"),
    "█": "#",
}
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_encoding = ContextVar("encoding", default="utf-8")


@contextmanager
def limited_to(encoding: str) -> Iterator[None]:
    """Within this, signs that the encoding lacks get stand-ins."""
    token = _encoding.set(encoding)
    try:
        yield
    finally:
        _encoding.reset(token)


def legible(text: str) -> str:
    """The text as it will be shown, so that it can be measured."""
    if text.isascii():
        return text
    return text.encode(_encoding.get(), STAND_INS).decode(_encoding.get(), "surrogateescape")


def without_controls(text: str) -> str:
    """Control codes steer a terminal and are not valid in HTML. Only the newline stays."""
    return _CONTROL.sub(" ", text)


def as_typed(argument: str) -> str:
    """An argument typed in UTF-8, which Python leaves undecoded under an ASCII locale."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _stand_in(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    sign, after = error.object[error.start], error.start + 1
    if "\udc80" <= sign <= "\udcff" and not error.encoding.startswith(("utf-16", "utf-32")):
        return bytes([ord(sign) - 0xDC00]), after  # a file's name goes out as it came in
    if unicodedata.combining(sign):
        return "", after
    bare = unicodedata.normalize("NFKD", sign.translate(str.maketrans(_SIGNS)))
    bare = bare.translate(str.maketrans(_SIGNS)).encode("ascii", "ignore").decode()
    # A script with no Latin form keeps its codes, since "??" would not tell two cards apart.
    return bare or ascii(sign)[1:-1], after


codecs.register_error(STAND_INS, _stand_in)


def printable(text: str) -> str:
    """Text without the control codes that would steer a terminal, or signs that it lacks."""
    return legible(without_controls(text))
