from dataclasses import replace

import pytest

from balance.games.guessing.assumptions import assumptions
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import score_cards
from balance.games.guessing.scoring.verdicts import judge_cards
from balance.project.load import load_deck, starter_path
from tests.games.guessing.cards import card


def judged(made, players=4, **settings):
    rules = GuessingRules(**settings)
    return judge_cards(score_cards([made], players, rules, 0), rules)[0]


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("usual", [0.05, 0.1])
@pytest.mark.parametrize("giveaway", [0.6, 0.95])
def test_a_planted_giveaway_is_named(players, usual, giveaway):
    found = judged(card([usual] * 6 + [giveaway] + [usual] * 13), players)
    assert (found.verdict, found.rewrite.slot.number) == ("swingy", 7)
    plain = judged(card([usual] * 20), players).score
    assert found.rewrite.shift == pytest.approx(plain.mean_position - found.score.mean_position)


def test_a_giveaway_makes_any_sound_starter_card_swingy():
    cards = load_deck(starter_path("clues.csv")).cards
    sound = [each for each in cards if judged(each).verdict == "ok"]
    assert len(sound) >= 0.75 * len(cards)
    for each in sound:
        slot = next(slot for slot in each.slots if slot.kind == "clue")
        slots = tuple(replace(s, strength=0.6) if s is slot else s for s in each.slots)
        found = judged(replace(each, slots=slots))
        assert (found.verdict, found.rewrite.slot.number) == ("swingy", slot.number)


def test_easy_and_hard_cards_get_a_rewrite_that_helps():
    easy, hard = judged(card([0.4] * 19 + [0.9])), judged(card([0.001] + [0.01] * 19))
    assert (easy.verdict, easy.rewrite.slot.number) == ("too_easy", 20)
    assert (hard.verdict, hard.rewrite.slot.number) == ("too_hard", 1)
    assert easy.rewrite.shift > 0 > hard.rewrite.shift


@pytest.mark.parametrize("made", [card([0.1] * 20, 0.2), card(["!"] * 5)])
def test_no_clue_is_blamed_when_none_could_help(made):
    found = judged(made)
    assert (found.verdict, found.rewrite) == ("too_hard", None)


def test_thresholds_are_settings():
    even = card([0.1] * 20)
    assert judged(even).verdict == "ok"
    assert judged(even, easy_below=0.3).verdict == "too_easy"
    assert judged(even, hard_above=0.15).verdict == "too_hard"
    assert judged(even, unsolved_above=0.001).verdict == "too_hard"


def test_in_printed_order_only_an_early_giveaway_is_a_fault():
    assert judged(card([0.1, 0.2, 0.3, 0.6, 0.9]), order="printed").verdict == "ok"
    early = judged(card([0.05, 0.9] + [0.1] * 8), order="printed")
    assert (early.verdict, early.rewrite.slot.number) == ("swingy", 2)


def test_a_simulated_shift_covers_the_exact_one():
    made = card([0.05] * 19 + [0.9])
    exact, sampled = judged(made).rewrite, judged(made, skill=(1, 1.000001)).rewrite
    assert exact.margin == 0
    assert abs(sampled.shift - exact.shift) < sampled.margin < 0.2


def test_luck_gives_no_verdict_on_a_simulated_card_at_its_limits():
    made = card([0.02] * 19 + [0.7])
    exact = judged(made)
    through = (exact.score.slots_used - 1) / 19
    shift = exact.rewrite.after.slots_used / exact.score.slots_used - 1
    limits = {"easy_below": through, "hard_above": through, "swingy_shift": shift}
    rules = GuessingRules(skill=(1, 1.000001), **limits)
    plain = judged(card([0.02] * 20)).score
    for each, at in (
        (made, rules),
        (plain.card, GuessingRules(skill=rules.skill, hard_above=1, unsolved_above=plain.unsolved)),
    ):
        for seed in range(10):
            (found,) = judge_cards(score_cards([each], 4, at, 4_000, seed), at, seed)
            assert (found.score.method, found.verdict) == ("simulated", "ok")


@pytest.mark.parametrize(
    ("slots", "verdict"),
    [([0.4] * 20, "too_easy"), ([0.01] * 20, "too_hard"), ([0.05] * 19 + [0.9], "swingy")],
)
def test_a_simulated_card_with_a_clear_fault_is_still_flagged(slots, verdict):
    assert judged(card(slots), skill=(1, 1.5)).verdict == verdict


def test_the_guard_against_luck_is_stated_where_it_applies():
    def stated(**settings):
        said = assumptions([card([0.1])], 4, GuessingRules(**settings))
        return any("luck cannot explain" in sentence for sentence in said)

    assert stated(skill=(1, 1.5))
    assert not stated()
    assert not stated(skill=(1, 1.5), order="printed")


@pytest.mark.parametrize("players", [2, 4, 6])
@pytest.mark.parametrize("best", [0.01, 0.04])
def test_question_slots_do_not_save_a_card_of_faint_clues(players, best):
    assert judged(card([0.01] * 16 + [best] + ["?"] * 3), players).verdict == "too_hard"
    assert judged(card([0.1] * 17 + ["?"] * 3), players).verdict == "ok"
