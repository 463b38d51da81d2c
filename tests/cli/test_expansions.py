"""Files shuffled together, and the flags that say how a file is read."""

import csv
import json
from pathlib import Path

import pytest

import balance

HEAD = "id,chips,dice,goal\n"
# Of 36 throws, 30, 21 and 6 win in the base deck, and 26 and 3 in the expansion.
BASE = HEAD + "easy,1,2,sum >= 5\nmid,2,2,sum >= 7\nhard,4,2,sum >= 10\n"
MORE = HEAD + "soft,1,2,sum >= 6\nrare,3,2,sum >= 11\n"
CLUES = "card,clue,strength\n{0},one,weak\n{0},two,fair\n{0},three,strong\n"


@pytest.fixture
def run(here):
    Path("base.csv").write_text(BASE)
    Path("more.csv").write_text(MORE)
    Path("owl.csv").write_text(CLUES.format("Owl"))
    Path("fox.csv").write_text(CLUES.format("Fox"))

    def document(line):
        code, out, err = here(f"{line} --format json")
        assert code == 0, err
        return json.loads(out)

    return document


def refused(here, line):
    code, out, err = here(line)
    assert (code, out) == (2, "")
    return err


def rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_decks_in_order_apart_are_out_of_order_together(run, here):
    for alone in ("base.csv", "more.csv"):
        assert {card["verdict"] for card in run(f"rewards {alone}")["cards"]} == {"ok"}
    both = run("rewards base.csv --with more.csv")
    assert [card["deck"] for card in both["cards"]] == ["base.csv"] * 3 + ["more.csv"] * 2
    (fix,) = [found for found in both["findings"] if found["level"] == "fix"]
    assert fix["deck"] == {"hard": "base.csv", "rare": "more.csv"}[fix["card"]]
    assert f"Fix      {fix['deck']}: " in here("rewards base.csv --with more.csv")[1]
    Path("balance.toml").write_text('[decks]\ntasks = ["base.csv", "more.csv"]\n')
    assert run("rewards") == both == run("rewards --with ./more.csv")


def test_a_report_on_two_decks_warns_of_shuffling_them(run, here):
    line = "report --trials 0 --games 0 --formats json base.csv"
    said = " ".join(here(line, "more.csv")[1].split())
    assert "rare (more.csv) pays less than the easier hard (base.csv)" in said
    assert "--with" in said
    Path("next.csv").write_text(BASE.replace("hard,4", "hard,1"))
    assert "--with" not in here(line, "next.csv")[1]


def test_a_report_names_every_file_it_was_made_from(run, here):
    line = "report base.csv owl.csv --with more.csv --with fox.csv --trials 0 --games 0"
    assert here(f"{line} --formats json,html --out out")[0] == 0
    report = json.loads(Path("out/report.json").read_text())
    files = [each["file"] for each in report["provenance"]["inputs"]]
    assert files == ["base.csv", "more.csv", "owl.csv", "fox.csv"]
    assert report["decks"][1]["clues"]["cards"][1]["deck"] == "fox.csv"


def test_ids_that_were_chosen_may_not_clash(run, here):
    Path("more.csv").write_text(MORE.replace("rare", "easy"))
    said = refused(here, "odds base.csv --with more.csv")
    assert 'more.csv, row 3: "easy" is also a card in base.csv, row 2' in said


def test_generated_ids_and_files_of_one_name_are_told_apart(run):
    for folder, least in (("a", 4), ("b", 6)):
        Path(folder).mkdir()
        Path(folder, "cards.csv").write_text(f"dice,goal\n1,sum >= {least}\n")
    cards = run("odds a/cards.csv --with b/cards.csv --trials 0")["cards"]
    assert [(card["id"], card["deck"], card["exact"]) for card in cards] == [
        ("row-2", "a/cards.csv", "1/2"),
        ("b/cards.csv:row-2", "b/cards.csv", "1/6"),
    ]


def test_a_fault_in_an_expansion_names_its_file_and_row(run, here):
    Path("more.csv").write_text(MORE.replace("rare,3", "rare,"))
    assert "more.csv, row 3" in refused(here, "simulate base.csv --with more.csv")
    assert "owl.csv: this is a clue deck" in refused(here, "odds base.csv --with owl.csv")


def test_tune_fits_the_expansion_to_the_base_deck(run, here):
    line = "tune base.csv --with more.csv --games 0"
    changes = run(f"{line} --out new.csv")["changes"]
    assert [(each["id"], each["deck"]) for each in changes] == [("rare", "more.csv")]
    assert [row["id"] for row in rows("new.csv")] == ["soft", "rare"]
    assert {card["verdict"] for card in run("rewards base.csv --with new.csv")["cards"]} == {"ok"}
    changes = run(f"{line} --only base.csv --out other.csv")["changes"]
    assert [each["id"] for each in changes] == ["hard"]
    assert "--only base.csv" in refused(here, f"{line} --out base.csv --force")
    assert Path("base.csv").read_text() == BASE


def test_fit_writes_one_file_and_says_how_to_get_the_other(run):
    Path("log.csv").write_text("card,guessers,clues,solved\nOwl,2,1 2,yes\nFox,2,3,yes\n")
    line = "fit log.csv --deck owl.csv --with fox.csv"
    warnings = run(f"{line} --out one.csv")["warnings"]
    assert any("--only owl.csv" in each["message"] for each in warnings)
    run(f"{line} --out two.csv --only owl.csv")
    for file, card in (("one.csv", "Fox"), ("two.csv", "Owl")):
        assert {row["card"] for row in rows(file)} == {card}
        assert all(0 < float(row["strength"]) < 1 for row in rows(file))


@pytest.mark.parametrize(
    "path", [r'"cards\tasks.csv"', r'"cards\zocken.csv"', r'["base.csv", "cards\new.csv"]']
)
def test_a_backslash_in_a_path_gets_a_hint(run, here, path):
    Path("balance.toml").write_text(f"[decks]\ntasks = {path}\n")
    for command in ("odds", "check"):
        assert "backslash" in refused(here, command)


def test_an_unused_path_with_a_backslash_stops_nothing(run):
    Path("balance.toml").write_text('[decks]\nclues = "cards\\tips.csv"\n')
    assert len(run("rewards base.csv")["cards"]) == 3


@pytest.mark.parametrize(
    ("flag", "fix"),
    [
        ("--column keep", "FIELD=HEADING"),
        ("--column anwser=Land", 'did you mean "answer"'),
        ("--encoding klingon", "windows-1250"),
        ("--encoding base64", "windows-1250"),
    ],
)
def test_a_bad_column_or_encoding_is_refused(run, here, flag, fix):
    assert fix in refused(here, f"odds base.csv {flag}")


def test_columns_and_encoding_are_text_whatever_they_look_like(desk):
    Path("balance.toml").write_text('[decks]\nencoding = "cp1251"\n[columns]\nkeep = ""\n')
    settings = balance.load_settings(overrides=["columns.clue=1"])
    assert settings.columns == {"keep": "", "clue": "1"}
    assert settings.decks.encoding == "cp1251"


def test_python_shuffles_a_list_of_files(run):
    deck = balance.load_deck(["base.csv", "more.csv"])
    assert balance.tune(deck, games=0)["id"].tolist() == ["rare"]
    assert balance.tune(deck, games=0, only="base.csv")["id"].tolist() == ["hard"]


@pytest.mark.parametrize(
    "line",
    [
        "odds base.csv --trials 0",
        "rewards base.csv",
        "tune base.csv --games 0 --out new.csv --force",
        "advise base.csv --card easy --throw 1,2",
        "try sum>3 --dice 2 --trials 0 --deck base.csv",
    ],
)
def test_skipped_rows_are_shown_with_their_file(run, here, line):
    Path("more.csv").write_text("id,name,dice,goal\nsix,Six,1,sum = 6\nmoon,Moon,,\nTotal,,1,\n")
    skipped = run(f"{line} --with more.csv")["skipped"]
    assert [(each["deck"], each["row"], each["idea"]) for each in skipped] == [
        ("more.csv", 3, "moon"),
        ("more.csv", 4, None),
    ]
    said = " ".join(" ".join(here(f"{line} --with more.csv")[1:]).split())
    assert "more.csv has an idea without a task yet: Moon (row 3)" in said
    assert "Skipped in more.csv: row 4" in said


def test_tune_leaves_a_card_without_copies_alone(run):
    Path("base.csv").write_text(
        "id,chips,dice,goal,copies\neasy,2,2,sum >= 5,1\nhard,1,2,sum >= 10,1\ncut,9,1,sum > 1,0\n"
    )
    assert len(run("tune base.csv --games 0 --out new.csv")["changes"]) == 1
    assert rows("new.csv")[2] == rows("base.csv")[2]


def test_fit_reads_its_log_by_the_flags(run):
    log = "Żeton,guessers,clues,solved\nŻółw,2,1 2,yes\n"
    Path("log.csv").write_text(log, encoding="cp1250")
    fitted = run("fit log.csv --out new.csv --encoding cp1250 --column card=Żeton")
    assert [card["id"] for card in fitted["cards"]] == ["Żółw"]
