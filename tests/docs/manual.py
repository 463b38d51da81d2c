"""The manual's pages, read as Markdown."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(text(page))


def parts(page):
    """In order, each code block as (info, code) and each table row as ("row", cells by heading)."""
    head, cells = None, []
    for token in tokens(page):
        match token.type:
            case "fence" | "code_block":
                yield token.info, token.content
            case "table_open":
                head = None
            case "tr_open":
                cells = []
            case "inline":
                cells.append(token.content.replace("`", ""))
            case "tr_close" if head is None:
                head = cells
            case "tr_close":
                yield "row", dict(zip(head, cells, strict=True))


def rows(page):
    return [row for info, row in parts(page) if info == "row"]


def links(page):
    for token in tokens(page):
        for child in token.children or ():
            if target := child.attrGet("href") or child.attrGet("src"):
                yield target


def anchors(page):
    """The headings' anchors, as GitHub makes them."""
    return {
        re.sub(r"[^\w\- ]", "", title.content.lower()).replace(" ", "-")
        for opening, title in pairwise(tokens(page))
        if opening.type == "heading_open"
    }


def sections(page):
    """The text under each second-level heading."""
    return dict(part.split("\n", 1) for part in text(page).split("\n## ")[1:])
