from pathlib import Path

import pytest
from msgspec import structs

from balance.games.guessing.rules import GuessingRules
from balance.games.zocken.rules import ZockenRules
from balance.settings import load_settings
from balance.studio.rule_games import Trial
from balance.studio.rules import _parts
from balance.studio.setting_fields import differences, fields_of, paste_for, tried_rules
from balance.studio.source import Source
from balance.text.language import speaking

ZOCKEN, GUESSING = ZockenRules(), GuessingRules()
HEAD = "id,name,chips,dice,rolls,keep,goal,copies\n"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_setting_that_shapes_a_game_has_a_field():
    def lacking(rules):
        return {*rules.__struct_fields__} - {field.name for field in fields_of(rules)}

    assert lacking(ZOCKEN) == {"dice_in_box"}
    assert lacking(GUESSING) == {
        *("easy_below", "hard_above", "unsolved_above", "reader_above"),
        *("swingy_lead", "swingy_shift", "seat_lead"),
    }


@pytest.mark.parametrize("lang", ["en", "de"])
def test_each_field_reads_back_what_it_shows(lang):
    skilled = GuessingRules(skill=(1.0, 2.5, 0.5), slots=9, reader_points=(3,), faint=1e-5)
    with speaking(lang):
        for rules in (ZOCKEN, GUESSING, skilled, ZockenRules(start_chips=(1, 2), actions=())):
            assert all(field.read(field.text) == field.now for field in fields_of(rules))


@pytest.mark.parametrize(
    ("rules", "name", "text", "value"),
    [
        (ZOCKEN, "start_chips", "[1,2 3; 4]", (1, 2, 3, 4)),
        (ZOCKEN, "hand_sizes", " 5 ", (5,)),
        (ZOCKEN, "take_back", "", False),
        (GUESSING, "weak", "0,05", 0.05),
        (GUESSING, "weak", "7%", 0.07),
        (GUESSING, "skill", "1, 1,5; 2", (1, 1.5, 2)),
        (GUESSING, "skill", "1,2,1", (1, 2, 1)),
        (GUESSING, "skill", "1.5,2", (1.5, 2)),
    ],
)
def test_values_are_read_as_people_type_them(rules, name, text, value):
    tried, faults = tried_rules(rules, {name: text})
    assert (differences(rules, tried), faults) == ({name: value}, {})


@pytest.mark.parametrize(
    ("rules", "texts", "name", "said"),
    [
        (ZOCKEN, {"bank": "lots"}, "bank", "not a whole number"),
        (ZOCKEN, {"bank": ""}, "bank", "one whole number"),
        (ZOCKEN, {"bank": "3,5"}, "bank", "one whole number"),
        (ZOCKEN, {"bank": "40", "hand_sizes": "1 2"}, "hand_sizes", "five of them"),
        (ZOCKEN, {"bank": "40", "market": "3"}, "market", "no hands"),
        (ZOCKEN, {"bank": "40", "swap_cost": "-1"}, "swap_cost", "from 0 to"),
        (ZOCKEN, {"win": "luck"}, "win", '"target"'),
        (GUESSING, {"weak": "nan"}, "weak", "not a number"),
        (GUESSING, {"weak": "5"}, "weak", "<= 1"),
        (GUESSING, {"slots": "0"}, "slots", ">= 1"),
    ],
)
def test_a_bad_value_is_told_at_its_field(rules, texts, name, said):
    tried, faults = tried_rules(rules, texts)
    assert (tried, list(faults)) == (rules, [name])
    assert said in faults[name]


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "[rewards]\nmax_chips = 6",
        "# [guessing]\n",
        "[guessing]\n# track = 69\nweak = 0.05\n\n[rewards]\nmax_chips = 6\n",
        "[guessing]\nslots = 9\ntrack = 50\nsteals = true\nskill = [\n  1,\n  2,\n]\n[output]\n",
        "\ufeff[guessing]\r\ntrack = 50\r\n",
        "guessing.track = 50\nguessing.slots = 9\n[rewards]\nmax_chips = 6\n",
        "guessing = { track = 50, slots = 9, weak = 0.05 }\n",
        '["guessing"]\ntrack = 50\n',
    ],
)
def test_following_the_advice_gives_the_tried_settings_whatever_the_file_holds(text):
    config = Path("balance.toml")
    if text is not None:
        config.write_bytes(text.encode())
    before = load_settings()
    typed = {"track": "30", "slots": "", "steals": "", "skill": "1 1,5", "order": "printed"}
    tried, _ = tried_rules(before.guessing, typed)
    paste = paste_for(None, "guessing", differences(before.guessing, tried))
    text = text or ""
    for line in paste.old:
        assert line in text
        text = text.replace(line, "")
    if "below [guessing]" in paste.where:
        text = text.replace("[guessing]", f"[guessing]\n{paste.lines}")
    else:
        text = text + paste.lines if "at the end" in paste.where else paste.lines
    config.write_bytes(text.encode())
    assert load_settings() == structs.replace(before, guessing=tried)


@pytest.mark.parametrize(
    ("row", "asked", "said"),
    [
        ("a,A,1,1,1,no,sum > 3,30", {}, "Change a setting first"),
        ("a,A,1,1,1,no,sum > 3,30", {"hand_sizes": "9"}, 'id="fault-hand_sizes">No game can'),
        ("a,A,1,1,1,no,sum > 3,30", {"start_chips": "20"}, 'id="fault-start_chips">No game can'),
        ("a,A,,1,1,no,sum > 3,30", {"bank": "40"}, 'role="alert">No game can be played'),
        ("a,A,1,1,1,no,sum > 3,30\nb,B,1,1,1,no,summ,1", {"bank": "40"}, "has faulty rows"),
    ],
)
def test_games_that_cannot_be_played_say_why(row, asked, said):
    Path("deck.csv").write_text(f"{HEAD}{row}\n", encoding="utf-8")
    source = Source((Path("deck.csv").absolute(),), None, (), None, 4, None)
    page = _parts(source, asked | {"go": "compare"})
    assert said in page
    assert "data-copy" not in page


def test_other_strengths_give_the_figures_that_the_saved_settings_will():
    rows = "".join(f"Cat,Hint {at},weak\n" for at in range(4))
    Path("clues.csv").write_text(f"answer,clue,strength\n{rows}", encoding="utf-8")

    def sides(version, tried):
        source = Source((Path("clues.csv").absolute(),), None, (), None, 4, None, version)
        return Trial(source, 0, "guessing", tried, 2, 50).sides()

    before = sides(0, GuessingRules(weak=0.4))
    Path("balance.toml").write_text("[guessing]\nweak = 0.4\n", encoding="utf-8")
    after = sides(1, GUESSING)
    assert [row.variant for row in before.main] == [row.base for row in after.main]
    now, tried = (row.reader_shares for row in before.points.rows)
    assert now != tried == after.points.rows[0].reader_shares


def test_the_lines_hold_what_the_studio_was_started_with_even_if_only_they_can_be_played():
    Path("deck.csv").write_text(f"{HEAD}a,A,1,1,1,no,sum > 3,6\n", encoding="utf-8")
    source = Source((Path("deck.csv").absolute(),), None, ("zocken.bank=20",), None, 2, None)
    page = _parts(source, {"hand_sizes": "1", "games": "2000", "go": "compare"})
    assert 'data-copy="[zocken]\nbank = 20\nhand_sizes = [1]\n"' in page
    assert "No game can be played" in page


def test_the_search_works_from_a_start_that_the_bank_cannot_pay():
    Path("deck.csv").write_text(f"{HEAD}a,A,1,1,1,no,sum > 1,12\n", encoding="utf-8")
    sets = ("zocken.start_chips=20", "zocken.hand_sizes=[1]", "zocken.actions=[]")
    source = Source((Path("deck.csv").absolute(),), None, sets, None, 2, None)
    _, start = Trial(source, 0, "zocken", source.project.settings.zocken, 2, 20).fair_start()
    assert sum(start["start_chips"]) <= 36


def test_lines_that_stop_another_table_come_with_a_warning():
    Path("deck.csv").write_text(f"{HEAD}a,A,1,1,1,no,sum > 1,12\n", encoding="utf-8")
    source = Source((Path("deck.csv").absolute(),), None, ("zocken.hand_sizes=[1]",), None, 2, None)
    page = _parts(source, {"start_chips": "1 3 7 10", "games": "2000", "go": "compare"})
    assert "6 would start with 41 chips" in page.partition('id="paste"')[2]
    assert '<option value="out" selected>out of cards<' in page
