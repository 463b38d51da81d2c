import json
from dataclasses import replace

import pytest

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.card import Evidence, Record
from balance.games.guessing.race.section import race_section
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring import advice
from balance.games.guessing.scoring.findings import clue_findings
from balance.games.guessing.scoring.measure import measure_clues
from balance.games.guessing.scoring.plots import clue_plots
from balance.games.guessing.wording import record_text
from balance.project.load import load_deck
from balance.results.finding import headline, most_urgent
from balance.run import Run
from balance.settings import Settings
from balance.text.language import speaking


def study(tmp_path, cards, **rules):
    path = tmp_path / "deck.json"
    path.write_text(json.dumps(cards))
    settings = Settings(guessing=GuessingRules(**rules))
    return ClueAnalysis(load_deck(path), Run(settings=settings, players=4, trials=0, seed=1))


def card(answer, strengths):
    clues = [f"{answer[::-1]}x{at}" for at in range(len(strengths))]
    return {"answer": answer, "category": "thing", "clues": clues, "strengths": strengths}


def test_the_headline_counts_folded_cards_once(tmp_path):
    cards = [card(f"Card{at}", [0.001] * 5) for at in range(30)]
    for each in cards[10:]:
        each["clues"][0] = each["answer"]
    assert headline(clue_findings(study(tmp_path, cards))).startswith("30 cards to fix")


def test_cards_without_a_verdict_are_counted_up_front_and_never_plotted_as_known(tmp_path):
    cards = [card("Owl", [0.1] * 20), card("Fox", [None] * 20), card("Elk", [0.1] + [None] * 19)]
    analysis = study(tmp_path, cards)
    findings = clue_findings(analysis)
    assert "2 cards without a verdict" in headline(findings)
    assert [each.unjudged for each in most_urgent(findings)] == [1, 1]
    for plot in clue_plots(measure_clues(analysis).table()):
        assert {label.get_text() for label in plot.draw().axes[0].get_yticklabels()} == {
            "Owl",
            "Elk ?",
        }
        assert "left out" in plot.caption
    races = race_section(analysis.deck, replace(analysis.run, games=20))
    assert "unrated cards at the default strength: Fox." in races.blocks[1].items[0]


def test_a_remedy_names_as_many_clues_as_it_takes(tmp_path):
    (found,) = clue_findings(study(tmp_path, [card("Owl", [0.001] * 5)]))
    assert found.advice.startswith("Make clues 1, 2")


def test_a_printed_card_may_build_up_to_its_last_clue(tmp_path):
    cards = [card("Tea", [0.02, 0.05, 0.1, 0.3, 0.7])]
    assert study(tmp_path, cards, order="printed").verdicts["Tea"].verdict == "ok"
    strict = study(tmp_path, cards, order="printed", hard_above=0.65)
    assert strict.verdicts["Tea"].verdict == "too_hard"


def test_a_card_on_default_strengths_is_unrated(tmp_path):
    (found,) = clue_findings(study(tmp_path, [{"answer": "Owl", "clues": ["Hoot", "Night"]}]))
    assert "is unrated" in found.text


def test_a_repeated_card_is_named_once(tmp_path):
    names = study(tmp_path, [card("Owl", [0.1])] * 2).names
    assert list(names.values()) == ["Owl", "Owl (2)"]


def test_german_findings_keep_the_writers_text_and_use_decimal_commas(tmp_path):
    owl = card("Owl", [0.001] * 5)
    owl["clues"][0] = "An owl {hoots}"
    verdict, fault = clue_findings(study(tmp_path, [owl]))
    with speaking("de"):
        assert verdict.text.startswith("Owl ist zu schwer: 98,8% der Runden")
        assert str(fault.message).endswith("Hinweis 1, „An owl {hoots}“, enthält die Lösung.")


def with_each(analysis, **fields):
    cards = tuple(replace(each, **fields) for each in analysis.deck.cards)
    return replace(analysis, deck=replace(analysis.deck, cards=cards))


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (Record(4, 4, 1.0), "solved 4 times of 4, on the first clue"),
        (Record(3, 2, 6.5), "solved 2 times of 3, after 6.5 slots on average"),
        (Record(3, 1, 7.0), "solved 1 time of 3, after 7 slots"),
        (Record(3, 0, None), "never solved in 3 rounds"),
        (Record(1, 0, None), "played once, and not solved"),
    ],
)
def test_a_finding_gives_the_record_before_any_estimate(tmp_path, record, text):
    assert record_text(record) == text
    analysis = with_each(study(tmp_path, [card("Owl", [0.6] * 20)]), record=record)
    assert clue_findings(analysis)[0].text.startswith(f"Owl is too easy: {text}; a round uses")


def test_the_plan_counts_the_rounds_that_are_left_and_the_people(tmp_path):
    new = study(tmp_path, [card(f"Card{at}", [None] * 3) for at in range(20)])
    (plan,) = advice.testing_plan(new)
    assert plan.text.startswith(f"About {20 * 3 + 3 * 7} rounds")
    assert "each card only once" in plan.text
    assert "30 different guessers" in plan.text
    (plan,) = advice.testing_plan(with_each(new, evidence=Evidence(0.5, 1, 4)))
    assert plan.text.startswith(f"About {3 * 6} rounds")
    assert not list(advice.testing_plan(study(tmp_path, [card("Owl", [0.1] * 20)])))


def test_the_remedy_clears_a_card_of_faint_clues(tmp_path):
    owl = card("Owl", [0.01] * 17 + [None] * 3)
    owl["clues"][17:] = ["?"] * 3
    (found,) = clue_findings(study(tmp_path, [owl]))
    assert (found.kind, 'left to the "?" slots' in found.text) == ("too_hard", True)
    for edit in found.edits:
        owl["strengths"][int(edit.field.split()[1]) - 1] = edit.value
    assert study(tmp_path, [owl]).verdicts["Owl"].verdict == "ok"
