import pytest

from balance.api import try_goal
from balance.errors import BalanceError
from balance.games.zocken.variants import variants
from balance.project.project import Project
from balance.render.terminal import as_text
from balance.text.language import speaking


def test_an_idea_reads_in_german_and_keeps_its_english_ids():
    with speaking("de"):
        result = try_goal(Project(), "has(6)", 2, 2, trials=0)
        text, warning = as_text(result.blocks()), result.warnings[0].text
    assert "Karte: 2d6, 2 Würfe, ohne Beiseitelegen, Solo" in text
    assert "51,8%" in text
    assert warning.startswith("--keep fehlt")
    assert result.cards[0].id == "2d6, 2 rolls, keep no, solo"


def test_a_bad_range_is_refused_in_german():
    with speaking("de"), pytest.raises(BalanceError, match="läuft rückwärts"):
        variants("5..3", 1, "no", 1)
