"""`simulate` and the report speak only of what this game has."""

import json
import re
from dataclasses import replace

import pytest

import balance
from balance.cli import main
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.play.section import game_section
from balance.games.zocken.rules import ZockenRules
from balance.project.load import starter_path
from balance.render.terminal import as_text
from balance.results.page import Plot
from balance.run import plan
from balance.settings import Settings
from balance.text.language import speaking
from tests.decks.samples import write

DECK = "id,chips,odds,copies,penalty\nSafe,2,90%,10,0\nFair,4,50%,10,0\nWild,9,20%,10,1\n"
NO_ACTIONS = "--set zocken.win=rounds --set zocken.actions=[]"
MARKET = f"{NO_ACTIONS} --set zocken.market=3"
BANK_OR_ACTION = (
    r"\bbank|\b(chip.)?a[ck]tion|extra.roll|zusatzw|extrawurf|swap|tausch|forced|bought|\bbuy|kauf"
    r"|\bspen[dt]|tie.break"
)
HANDS = r"\bhands?\b|hände|starthand|\bdeal|austeil|ausgeteilt|gegebenen karten|\bheld\b"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "deck.csv", DECK)

    def run(line, code=0):
        with pytest.raises(SystemExit) as exit:
            main(f"simulate deck.csv --games 200 {line}".split())
        out, err = capsys.readouterr()
        assert exit.value.code == code, err
        return " ".join((out + err).split())

    return run


def document(run, line):
    return json.JSONDecoder().raw_decode(run(f"{line} --format json"))[0]


def mentions(words, text):
    return [hit[0] for hit in re.finditer(rf".{{0,40}}(?:{words}).{{0,40}}", text, re.IGNORECASE)]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("flags", ["", "--all", "--trace", "--compare zocken.market=2 --all"])
def test_a_market_game_mentions_nothing_that_it_lacks(run, flags, language):
    out = run(f"{MARKET} {flags} --lang {language}")
    assert len(out) > 300 and not mentions(f"{BANK_OR_ACTION}|{HANDS}", out)


@pytest.mark.parametrize("language", ["en", "de"])
def test_nor_do_the_whole_games_of_its_report(tmp_path, language):
    deck = balance.load_deck(write(tmp_path, "deck.csv", DECK))
    rules = ZockenRules(win="rounds", market=3, actions=())
    run = plan(4, settings=Settings(zocken=rules), games=200)
    with speaking(language):
        section = game_section(TaskAnalysis(deck, run))
        plots = [(each.title, each.caption) for each in section.blocks if isinstance(each, Plot)]
        text = f"{as_text(section.blocks)} {plots} {section.assumptions}"
    assert len(plots) == 2 and not mentions(f"{BANK_OR_ACTION}|{HANDS}", text)


def test_the_screen_gives_the_share_of_cards_without_a_choice(run, tmp_path):
    cards = "Once,1,1,1,no,has(6),6\nPair,2,2,2,yes,count(6) >= 2,18\n"
    write(tmp_path, "deck.csv", f"id,chips,dice,rolls,keep,goal,copies\n{cards}")
    assert "6 of 24 cards with a goal (25%)" in run("--bots simple")


def test_a_game_that_no_second_bot_plays_is_said_once_to_be_unchecked(run):
    out = run(f"{MARKET} --all")
    assert out.count("unchecked") == 1 and "expert" not in out


def test_a_game_with_hands_keeps_its_deal(run):
    out = run(f"{NO_ACTIONS} --all")
    assert "What being dealt a card does" in out and not mentions(BANK_OR_ACTION, out)


def test_a_market_counts_picks_in_place_of_deals(run):
    found = document(run, f"{MARKET} --bots simple")
    assert [found[key] for key in ("bank_dry", "tie_breaks", "luck", "effect_spread")] == [None] * 4
    assert found["actions"] == [] and [each["verdict"] for each in found["verdicts"]] == ["seats"]
    assert sum(card["picked"] for card in found["cards"]) == 200 * 4 * 8
    fair = found["cards"][1]  # it has the greatest mean gain
    assert fair["picked"] == fair["offered"] and fair["dealt"] is fair["effect"] is None


def test_where_chips_win_the_best_hand_is_the_richest_and_not_the_easiest(run, tmp_path):
    write(tmp_path, "deck.csv", "id,chips,odds,copies\nSure,1,100%,1\nRich,50,99%,1\n")
    one_card = "--players 2 --set zocken.hand_sizes=1 --set zocken.rounds=1"
    assert document(run, f"{NO_ACTIONS} {one_card}")["luck"]["favourite"]["value"] > 0.95


def test_skill_is_an_equal_share_where_there_is_no_choice(run):
    none = document(run, f"{NO_ACTIONS} --set zocken.market=1 --games 2000")["skill"]
    assert none["games"] == 1000 and none["wins"]["value"] == pytest.approx(0.25, abs=0.04)
    assert document(run, "--games 400")["skill"]["wins"]["low"] > 0.3


def test_a_comparison_with_another_kind_of_game_leaves_blank_what_that_lacks(run):
    (compared,) = document(run, "--set zocken.win=rounds --compare zocken.market=3")["comparisons"]
    rows = {row["figure"]: row for row in compared["figures"]}
    assert rows["luck"]["base"] and rows["luck"]["variant"] is rows["luck"]["change"] is None
    assert "bank_dry" not in rows


def test_prices_are_tried_for_the_open_actions_alone(run):
    assert "has no chip actions" in run(f"{MARKET} --prices", code=2)
    one = '--set zocken.actions=["discard"] --prices'
    assert "--compare zocken.discard_cost=1..8" in run(one, code=2)
    two = '--set zocken.actions=["extra_turn","discard"] --prices --bots random'
    assert [each["action"] for each in document(run, two)["prices"]] == ["discard", "extra_turn"]
    assert "at most 75% of the chips" in run(two)


def test_the_screen_names_the_most_and_least_picked_card(run):
    line = f"{MARKET} --bots simple"
    cards = json.loads(run(f"{line} --format json"))["cards"]
    least, *_, most = sorted(cards, key=lambda card: card["picked"] / card["offered"])
    assert (most["id"], least["id"]) == ("Fair", "Wild")  # they gain 2 and 1 chips on average
    assert re.search(r"The bots pick Fair about \d+% .*? and Wild about", run(line))


def test_a_card_that_the_bots_keep_picking_is_not_said_to_be_hardly_worth_it():
    deck = balance.load_deck(starter_path("market.csv"))
    cards = tuple(replace(c, chips=13) if c.id == "saffron" else c for c in deck.cards)
    deck, settings = replace(deck, cards=cards), balance.load_settings(starter_path("market.toml"))
    by_gain = pick_findings(TaskAnalysis(deck, plan(4, settings=settings)))
    assert [(each.kind, each.card) for each in by_gain] == [("rarely_picked", "saffron")]
    played = balance.simulate(deck, 300, settings=settings)
    saffron = played.cards.set_index("id").loc["saffron"]
    assert saffron["picked"] > saffron["offered"] / 4
    assert not any("hardly ever" in each for each in played.findings)


def test_reshuffling_is_no_open_rule_where_chips_win(run):
    assert "no open rule comes up" in run(f"{MARKET} --open-rules", code=2)
    tried = document(run, "--set zocken.win=target --bots simple --open-rules")["comparisons"]
    assert tried and not any("reshuffle" in each["setting"] for each in tried)


def test_unfinished_games_give_no_typical_length_and_no_skill(run):
    line = "--set zocken.win=target --set zocken.round_limit=14 --bots simple --all"
    assert 0.1 < document(run, line.removesuffix(" --all"))["unfinished"] < 0.9
    out = run(line)
    assert "Too many games are unfinished" in out and "Rounds a game at least" in out
    assert not mentions("A game takes|assumed pace that|chance alone", out)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("target=40", 'only with zocken.win = "target"'),
        ("target=20..21", 'only with zocken.win = "target"'),
        ("bank=20", "has no bank"),
        ("reshuffle=false", "never run out"),
        ("swap_cost=1", "nobody has a hand"),
        ("discard_cost=1", "does not have (zocken.actions)"),
    ],
)
def test_a_setting_that_the_game_lacks_is_said_not_to_apply(run, change, why):
    out = run(f"{MARKET} --bots simple --compare zocken.{change}")
    assert "does not apply to this game" in out and why in out and "another value" not in out


def test_a_fixed_length_has_no_interval(run):
    line = f"{MARKET} --bots simple"
    assert not mentions(r"\b(8|32)\.0+ ±|Rounds, 50%", run(f"{line} --all"))
    out = run(f"{line} --compare zocken.rounds=6 --all")
    assert "Rounds 8 6 -2 " in out and "Attempts 32 24 -8 " in out
    assert re.search(r"Rounds 8 [\d.]+ ±", run(f"{line} --compare zocken.win=target"))


def test_an_only_action_is_not_called_the_best(run):
    out = run('--set zocken.actions=["extra_turn"] --games 1000 --all')
    assert "Extra turn" in out and "measured best" not in out
