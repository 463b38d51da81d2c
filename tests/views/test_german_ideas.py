import pytest

from balance.analysis.idea import IdeaAnalysis
from balance.errors import BalanceError
from balance.games.zocken.variants import variants
from balance.goals.parse import parse_goal
from balance.render.terminal import as_text
from balance.run import plan
from balance.text.language import speaking
from balance.views.tasks.idea import try_answer


def test_an_idea_reads_in_german_and_keeps_its_english_ids():
    with speaking("de"):
        idea = IdeaAnalysis(parse_goal("has(6)"), variants(1, 2, "no", 1), plan(4))
        answer = try_answer(idea, keep_named=False)
        text = as_text(answer.blocks)
    assert "Karte: 1d6, 2 Würfe, ohne Beiseitelegen, Solo" in text
    assert "30,6%" in text
    assert answer.warnings[0].message.startswith("--keep fehlt")
    assert answer.table.records()[0]["id"] == "1d6, 2 rolls, keep no, solo"


def test_a_bad_range_is_refused_in_german():
    with speaking("de"), pytest.raises(BalanceError, match="läuft rückwärts"):
        variants("5..3", 1, "no", 1)
