"""The `[publish]` table of the settings, and the sizes of paper that it may name."""

import re

import msgspec

from balance.defaults import PAPER
from balance.errors import BalanceError
from balance.text.language import say

_PAGES = {"a4": (210.0, 297.0), "a5": (148.0, 210.0), "letter": (215.9, 279.4)}  # mm
_LEAST_PAGE, _MOST_PAGE = 70, 1200  # mm


class PublishSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[publish]` table. Once loaded, `logo` leads from the working folder."""

    title: str | None = None
    subtitle: str | None = None
    logo: str | None = None
    page: str = PAPER

    def __post_init__(self) -> None:
        page_size(self.page)


def page_size(page: str) -> tuple[float, float]:
    """The width and height of "a4" or "120x180mm", in points."""
    name = "".join(page.lower().split()).replace(",", ".")
    given = re.fullmatch(r"(\d+(?:\.\d+)?)(?:mm)?[x×](\d+(?:\.\d+)?)mm", name)
    size = (float(given[1]), float(given[2])) if given else _PAGES.get(name)
    if size is None or min(size) < _LEAST_PAGE or max(size) > _MOST_PAGE:
        raise BalanceError(
            say(
                'the page cannot be "{page}"; give a4, a5, letter or a size like 120x180mm, with '
                "sides of {least} to {most} mm",
                page=page,
                least=_LEAST_PAGE,
                most=_MOST_PAGE,
            )
        )
    return size[0] * 72 / 25.4, size[1] * 72 / 25.4
