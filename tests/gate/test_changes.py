import json
import re

import balance
from balance.render.ci import render

NAME = "::notice::one ##[group]two\n::notice::three"
COMMAND = re.compile(r"^\s*::|##\[", re.MULTILINE)


def test_a_cards_name_is_no_command_to_a_ci_runner(tmp_path):
    old, new = tmp_path / "1.csv", tmp_path / "2.csv"
    for deck in (old, new):
        deck.write_text(f'id,name,chips,dice,goal\n"{NAME}","{NAME}",1,{deck.stem},has(6)')
    found = balance.diff(old, new, balance.load_settings(overrides=["check.games=0"]))
    texts = [render(found, format) for format in ("csv", "md", "json")]
    for text in (*texts, *(render(found, "table", width) for width in range(20, 60))):
        assert "group" in text
        assert not COMMAND.search(text)
    assert json.loads(texts[2])["changes"][0]["message"] == found.changes[0].message
