import json
import re

import pytest

import balance
from balance.render.terminal import as_text
from balance.render.text import as_csv, as_json, as_markdown
from balance.views.gate import diff_answer
from tests.views.decks import write

NAME = "::notice::one ##[group]two\n::notice::three"
COMMAND = re.compile(r"^\s*::|##\[", re.MULTILINE)


@pytest.mark.parametrize("as_list", [False, True])
def test_a_cards_name_is_no_command_to_a_ci_runner(tmp_path, as_list):
    old, new = (
        write(
            tmp_path, f"{dice}.csv", f'id,name,chips,dice,goal\n"{NAME}","{NAME}",1,{dice},has(6)'
        )
        for dice in (1, 2)
    )
    found = balance.diff(old, new, balance.load_settings(overrides=["check.games=0"]))
    answer = diff_answer(found, as_list)
    texts = [as_csv(answer.table), as_markdown(answer.blocks), as_json(answer.document)]
    for text in (*texts, *(as_text(answer.blocks, width) for width in range(20, 60))):
        assert "group" in text
        assert not COMMAND.search(text)
    assert json.loads(texts[2])["changes"][0]["message"] == found.changes[0].message
