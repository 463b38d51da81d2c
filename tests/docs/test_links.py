import re

import pytest

from tests.docs.manual import DOCS, PAGES, ROOT, anchors, links, text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    broken = []
    for link in links(page):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert not broken


def test_the_readme_links_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_the_architecture_names_real_files_and_every_script():
    named = set(
        re.findall(r"`((?:balance|scripts|tests)/[\w./-]*)`", text(DOCS / "architecture.md"))
    )
    assert not [path for path in named if not (ROOT / path).exists()]
    assert {
        f"scripts/{file.name}" for file in (ROOT / "scripts").iterdir() if file.is_file()
    } <= named
