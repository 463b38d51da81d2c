"""A task deck in German: its own names, decimal commas, and nothing kept from another language."""

import pytest

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.chances.measure import measure_odds
from balance.games.zocken.profiles import goals_table
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.rewards.measure import measure_rewards
from balance.project.load import load_deck
from balance.run import plan
from balance.text.language import speaking
from tests.decks.samples import TASKS, write

DECK = """\
id,name,name_de,text,text_de,chips,dice,rolls,goal
six,Six,Sechs,Roll a 6,Eine 6 würfeln,1,1,1,has(6)
high,High,,,,3,1,1,sum >= 4
even,Even,,,,3,1,1,sum % 2 == 0
seven,Seven,Sieben,,,5,1,1,has(7)
clean,Clean,Sauber,,,2,2,2,not has(1)
"""


@pytest.fixture
def study(tmp_path):
    return TaskAnalysis(load_deck(write(tmp_path, "deck.csv", DECK)), plan(4, trials=0))


def cells(table, at):
    return [column.texts[at] for column in table.shown]


def test_a_study_answers_in_the_language_of_the_moment(study):
    def worded():
        six = measure_odds(study, explain=True).cards[0]
        return study.names["six"], study.doubts["clean"][0].text, six.read_back

    english = worded()
    with speaking("de"):
        assert all(german != other for german, other in zip(worded(), english, strict=True))
        assert (study.names["six"], study.names["high"]) == ("Sechs", "High")
        goals = goals_table(study.deck.cards, measure_odds(study, explain=True))
        assert "Eine 6 würfeln" in cells(goals, 0)
    assert worded() == english


def test_findings_are_german_and_tell_an_impossible_card_once(study):
    with speaking("de"):
        texts = [(found.card, found.text) for found in reward_findings(study)]
    said = (
        "Sechs gelingt in 16,7% der Fälle (30,6% mit dem Zusatzwurf) und bringt 1 Chip; "
        "3 leichtere Karten bringen mehr."
    )
    assert any(said in text for _, text in texts)
    told = [text for card, text in texts if card == "seven"]
    assert "".join(told).count("kann nie gewonnen werden") == 1


def test_verdicts_are_german_for_people_and_english_for_programs(study):
    with speaking("de"):
        table = measure_rewards(study).table()
        assert (table.flat()["id"][0], table.flat()["verdict"][0]) == ("six", "underpaid")
        assert "unterbezahlt" in cells(table, 0)


def test_german_has_the_same_findings_as_english(tmp_path):
    study = TaskAnalysis(load_deck(write(tmp_path, "tasks.csv", TASKS)), plan(4))
    english = reward_findings(study)
    with speaking("de"):
        german = reward_findings(study)
        assert [found.text for found in german] == [found.text for found in english]
        assert "leichtere Karten" in next(f.text for f in german if f.card == "snake")
    assert [(f.level, f.card) for f in german] == [(f.level, f.card) for f in english]
