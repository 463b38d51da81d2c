"""One deck and one log: every command judges the first by the second."""

import csv
import json
import random
from pathlib import Path

import pytest

import balance
from balance.errors import BalanceError
from balance.games.guessing.deck.logs import load_logs
from balance.games.guessing.fit.records import digest
from balance.project.project import Project
from balance.settings import Settings
from scripts.starter_log import CARDS, simulated_log

HEAD = "card,guessers,clues,solved"
NOTES = Path("clues-log.heard.jsonl")
# Owl is always solved at once, Fox in good time, and Elk is never played.
EASY = [f"Owl,3,{at % 3 + 1},yes" for at in range(24)]
SOUND = [f"Fox,3,{slots},yes" for slots in ("5 2 7 1 8", "3 4 6 8", "2 1 5 6 7 3")]


@pytest.fixture(autouse=True)
def box(desk):
    names = {"Owl": "Feather", "Fox": "Tail", "Elk": "Antler"}
    rows = [f"{id},{n},{word} {n},0.1,0.9" for id, word in names.items() for n in range(1, 9)]
    write("clues.csv", "card,number,clue,strength,familiarity", *rows)
    write("clues-log.csv", HEAD, *EASY, *SOUND)
    write("balance.toml", "[decks]", 'clues = "clues.csv"', "[check]", "games = 0", "trials = 0")


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


def judged(name="clues.csv"):
    return {card.id: card for card in Project().clue_deck(name).cards}


def logged(*names):
    paths = [*map(Path, names or ["clues-log.csv"])]
    return load_logs(paths, balance.load_deck("clues.csv"), Settings())


def heard(text):
    return sum(digest(text) in each.heard for each in logged().rounds)


def document(here, line):
    code, out, err = here(f"{line} --format json")
    assert code < 2, err
    return json.loads(out)


def cards(here, line):
    return {card["id"]: card for card in document(here, f"clues --trials 0 {line}")["cards"]}


def test_every_command_judges_the_deck_by_its_log(here):
    before = Path("clues.csv").read_bytes()
    Path("clues-log.csv").rename("evening.csv")
    assert cards(here, "")["Owl"]["verdict"] != "too_easy"
    slow = document(here, "simulate --games 200")
    assert cards(here, "--log evening.csv")["Owl"]["verdict"] == "too_easy"
    assert document(here, "simulate --games 200 --log evening.csv")["rounds"] != slow["rounds"]
    assert here("annotate --out out.csv --log evening.csv")[0] == 0
    owl = next(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert (owl["balance_verdict"], owl["strength"]) == ("too_easy", "0.1")
    here("report --out page --formats md --games 0 --trials 0 --log evening.csv")
    page = "".join(each.read_text() for each in Path("page").glob("*.md"))
    assert "Judged by 27 rounds in evening.csv" in page
    assert "too easy" in page
    assert Path("clues.csv").read_bytes() == before


def test_a_log_that_is_not_there_or_has_no_clue_deck_is_not_passed_over(here):
    assert here("clues --log evning.csv")[0] == 2
    assert here("simulate tasks.csv --log clues-log.csv")[0] == 2
    assert "no log gone.csv" in here("clues --trials 0 --set decks.log=gone.csv")[1]


def test_a_reworded_clue_inherits_no_typed_round():
    assert judged()["Owl"].slots[0].strength > 0.4
    edit("clues.csv", "Feather 1,0.1", "Beak,0.02")
    new, old, *_ = judged()["Owl"].slots
    assert (new.evidence.rounds, old.evidence.rounds) == (0, 8)
    assert new.evidence.low < new.strength == 0.02 < new.evidence.high < old.strength


def test_notes_follow_rows_that_are_sorted_added_deleted_or_corrected():
    assert heard("Feather 1") == 8
    edit("clues.csv", "Feather 1", "Beak")
    rows = [*EASY, *SOUND, "Owl,3,1,yes", "Owl,2,4 1,no"]
    for seed in range(3):
        write("clues-log.csv", HEAD, *random.Random(seed).sample(rows, len(rows)))
        assert (heard("Feather 1"), heard("Beak")) == (8, 2)
    write("clues-log.csv", HEAD, "Owl,2,4 1,no", "Owl,3,1,yes", "Owl,4,1,yes")
    assert (heard("Feather 1"), heard("Beak")) == (2, 1)
    for name in ("clues.csv", "clues-log.csv"):
        edit(name, "Owl", "Barn owl")
    assert (heard("Feather 1"), heard("Beak")) == (2, 1)


def test_typed_rounds_outlast_a_new_translation_a_cut_slot_and_a_cut_card():
    logged()
    edit("clues.csv", "familiarity", "familiarity,clue_de")
    edit("clues.csv", "Feather 1,0.1,0.9", "Feather 1,0.1,0.9,Feder")
    edit("clues.csv", "Feather 2,0.1", "!Miss a turn,")
    edit("clues.csv", "Fox,", "Lynx,")
    log = logged()
    assert (len(log.rounds), heard("Feather 1")) == (24, 8)
    assert 'no longer has "Fox"' in log.warnings[0]
    write("clues-log.csv", HEAD, "Owl,1,3 1,no")
    assert heard("Feather 1") == 1
    edit("clues.csv", "Feder", "Schnabel")
    assert (heard("Feder"), heard("Feather 1")) == (1, 0)


def test_damaged_notes_are_refused_and_kept(here):
    logged()
    write(NOTES, "<<<<<<< HEAD", NOTES.read_text())
    code, _, err = here("clues")
    assert (code, "line 1" in err, NOTES.read_text()[:3]) == (2, True, "<<<")


def test_a_checkout_that_cannot_be_written_needs_only_its_committed_notes(monkeypatch):
    def refuse(*_):
        raise BalanceError("read-only")

    logged()
    monkeypatch.setattr("balance.games.guessing.deck.notes.locked", refuse)
    assert not logged().warnings
    write("clues-log.csv", HEAD, *EASY, "Elk,1,1 2,no")
    log = logged()
    assert (len(log.rounds), "cannot be written" in log.warnings[0]) == (25, True)


def test_an_older_copy_of_the_deck_writes_no_notes(here):
    edit("balance.toml", "[decks]", '[decks]\nlog = "clues-log.csv"')
    write("old.csv", "card,clue", "Lynx,Ears")
    assert cards(here, "old.csv").keys() == {"Lynx"}
    assert not NOTES.exists()


def test_each_round_of_many_files_counts_once(here):
    Path("sent").mkdir()
    rows = [f"Elk,1,1 2,no,r{at}" for at in range(3)]
    write("sent/one.csv", f"{HEAD},round_id", *rows[:2])
    write("sent/one (1).csv", f"{HEAD},round_id", *rows)
    write("sent/copy.csv", HEAD, *EASY, *SOUND)
    assert "Judged by 30 rounds" in here("clues --trials 0 --log sent --log clues-log.csv")[1]


def test_the_cache_saves_the_fit_and_its_loss_changes_nothing(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    first = judged()
    (kept,) = Path("cache").rglob("*.fit")
    with monkeypatch.context() as patched:
        patched.setattr("balance.games.guessing.fit.judged.fit_rounds", None)
        write("clues-log.csv", HEAD, *SOUND, *reversed(EASY))
        assert judged() == first
    kept.write_bytes(kept.read_bytes().replace(b"0.", b"1."))
    assert judged() == first
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("tasks.csv").resolve()))
    assert judged() == first


def test_the_log_and_its_export_keep_printed_order(here):
    write("clues-log.csv", HEAD, *["Owl,3,1 2,yes"] * 12, *["Fox,3,1 to 5,yes"] * 6)
    here("fit --out fitted.csv")
    printed = cards(here, "--set guessing.order=printed")["Owl"]["mean_position"]
    assert cards(here, "--set guessing.order=random")["Owl"]["mean_position"] > printed + 0.5
    for deck in ("clues.csv", "fitted.csv"):
        assert cards(here, deck)["Owl"]["mean_position"] == pytest.approx(printed, abs=0.3)


def test_a_comparison_of_races_keeps_the_logs_order_on_both_sides(here):
    write("clues-log.csv", HEAD, *["Owl,3,1 2,yes"] * 12, *["Fox,3,1 to 5,yes"] * 6)
    line = "simulate --games 200 --compare guessing.steal_points=3"
    told = document(here, f"{line} --set guessing.order=printed")
    assert document(here, line)["comparisons"] == told["comparisons"]


def test_a_clue_that_is_reworded_in_an_export_loses_its_strength(here):
    here("fit --out fitted.csv")
    edit("fitted.csv", "Feather 1", "Beak")
    deck = balance.load_deck("fitted.csv")
    assert [slot.strength is None for slot in deck.cards[0].slots[:2]] == [True, False]
    assert "another wording" in deck.warnings[0]


def test_playing_on_from_an_export_keeps_the_writers_ratings(here):
    here("fit --out fitted.csv")
    write("fitted-log.csv", HEAD, *EASY, *SOUND)
    again = judged("fitted.csv")
    assert again == judged()
    assert again["Elk"] == balance.load_deck("clues.csv").cards[2]


def test_in_the_gate_more_play_is_no_drift_but_an_edit_or_a_firm_fault_is(here):
    def failures():
        found = document(here, "check")["findings"]
        return {(each["rule"], each["card"]) for each in found if each["status"] == "new"}

    write("clues-log.csv", HEAD)
    assert here("check --update")[0] == 0
    write("clues-log.csv", HEAD, *SOUND, "Owl,3,1 2 3 4,yes")
    assert failures() == set()
    edit("clues.csv", "Tail 5", "Den")
    assert failures() == {("clue_drift", "Fox")}
    assert here("check --update")[0] == 0
    write("clues-log.csv", HEAD, *SOUND, *EASY)
    assert failures() == {("too_easy", "Owl")}


def test_the_starter_log_is_what_its_script_writes_and_says_that_it_is_simulated(here):
    log = CARDS / "simulated-rounds.csv"
    assert log.read_text(encoding="utf-8") == simulated_log()
    out = " ".join(here("clues --trials 0 --log", str(log), str(CARDS / "clues.csv"))[1].split())
    assert "Simulated rounds say nothing about real players." in out


def test_rounds_that_heard_a_replaced_clue_blame_the_card_no_longer(here):
    write("clues-log.csv", HEAD, *["Owl,3,1,yes"] * 10, "Owl,3,2 3 1,yes", "Owl,3,1 4,yes", *SOUND)
    logged()
    edit("clues.csv", "Feather 1,0.1", "Beak,0.1")
    owl = judged()["Owl"]
    assert (owl.record.rounds, [slot.evidence.rounds for slot in owl.slots[:4]]) == (
        0,
        [0, 1, 1, 0],
    )
    assert max(slot.strength for slot in owl.slots) < 0.15
    out = " ".join(here("clues --trials 0")[1].split())
    assert "Owl (not played since the rewrite" in out
    assert "%, likeliest " in out


def test_a_log_that_is_named_does_not_silently_replace_the_decks_own(here):
    write("sent.csv", HEAD, "Elk,1,1 2,no")
    assert "Add --log clues-log.csv" in " ".join(here("clues --trials 0 --log sent.csv")[1].split())
    assert (
        not Project.load(None, ['decks.log=["sent.csv", "clues-log.csv"]'])
        .clue_deck(None)
        .log_warnings
    )


def test_a_renamed_log_does_not_lose_its_notes():
    logged()
    edit("clues.csv", "Feather 1", "Beak")
    Path("clues-log.csv").rename("evening.csv")
    with pytest.raises(BalanceError, match=f"{NOTES} fits its rows"):
        logged("evening.csv")
    write("other.csv", HEAD, "Owl,3,1,yes", "Elk,1,1 2,no", "Elk,1,2 3,no")
    assert len(logged("other.csv").rounds) == 3
    NOTES.rename("evening.heard.jsonl")
    assert sum(digest("Feather 1") in each.heard for each in logged("evening.csv").rounds) == 8


def test_an_unknown_subject_in_the_log_takes_a_new_card_and_no_edit(here):
    write("clues-log.csv", HEAD, *["Owl,3,1 to 8,no"] * 20, *SOUND)
    (found,) = (
        each
        for each in document(here, "clues --trials 0")["findings"]
        if each["kind"] == "too_hard"
    )
    assert "new card" in found["remedy"]
    assert not found["edits"]


def test_clues_that_each_solved_once_lend_nothing_to_a_kept_one():
    write(
        "clues-log.csv", HEAD, *(f"Owl,3,{at},yes" for at in range(2, 9)), "Owl,3,1 2,yes", *SOUND
    )
    logged()
    for at in range(2, 9):
        edit("clues.csv", f"Feather {at}", f"Beak {at}")
    assert judged()["Owl"].slots[0].strength < 0.15
