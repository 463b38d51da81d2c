import csv
import io
import json
from pathlib import Path

import pytest

import balance
from balance.cli import main
from balance.games.guessing.fit.records import digest
from scripts.prove_fit import Trial, play_log, write_files

FIT = "fit log.csv --deck deck.csv --out new.csv"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_files(*play_log(Trial("", 3, 5, slots=6, printed=True), seed=1), tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        return exit.value.code, *capsys.readouterr()

    return run


def test_the_deck_written_holds_what_every_format_and_python_say(run):
    document = json.loads(run(f"{FIT} --format json")[1])
    assert (document["rounds"], document["order"], document["order_from"]) == (15, "printed", "log")
    strengths = [clue["strength"]["value"] for card in document["cards"] for clue in card["clues"]]
    slots = [slot for card in balance.load_deck("new.csv").cards for slot in card.slots]
    assert [s.strength for s in slots if s.kind == "clue"] == pytest.approx(strengths, abs=1e-3)
    rows = csv.DictReader(io.StringIO(run(f"{FIT} --force --format csv")[1]))
    assert [float(row["strength"]) for row in rows] == pytest.approx(strengths)
    assert list(balance.fit("log.csv", balance.load_deck("deck.csv")).strength) == strengths


@pytest.mark.parametrize("format", ["table", "md"])
def test_people_are_told_what_to_test_next(run, format):
    write_files(*play_log(Trial("", 3, 1), seed=1), Path())
    code, out, _ = run(f"{FIT} --format {format}")
    assert code == 0
    assert "Test next" in out


@pytest.mark.parametrize("lang", ["en", "de"])
def test_a_fit_fits_one_screen_and_all_lists_every_card(run, lang):
    write_files(*play_log(Trial("", 26, 1, slots=6), seed=1), Path())
    _, out, err = run(f"{FIT} --lang {lang} --set guessing.skill=[1,2]")
    assert "guessing.skill" in out
    assert len((out + err).splitlines()) <= 40
    if lang == "en":
        everything = run(f"{FIT} --force --all")[1]
        assert all(card.answer in everything for card in balance.load_deck("new.csv").cards)


def test_every_warning_of_a_log_says_what_to_do(run):
    rows = "Owl,2,3 1,yes,soon", "owl,1,slot 2,no,", "Owl,1,2,yes,2"
    Path("own.csv").write_text("\n".join(["card,guessers,clues,solved,rewritten", *rows]))
    out = run("fit own.csv --out new.csv --set guessing.skill=[1,2] --format json")[1]
    warnings = json.loads(out)["warnings"]
    assert {each["kind"] for each in warnings} == {
        "reading",
        "no_deck",
        "skill_unused",
        "rewritten",
    }
    assert all(each["remedy"] for each in warnings)


def test_a_log_alone_gives_a_deck(run):
    Path("own.csv").write_text("card,guessers,clues,solved\nOwl,2,3 1,yes\nFox,1,slot 2,no\n")
    code, out, _ = run("fit own.csv --out new.csv")
    assert code == 0
    assert "With no deck" in out
    assert [len(card.slots) for card in balance.load_deck("new.csv").cards] == [3, 3]


@pytest.mark.parametrize("out", ["deck.csv", "log.csv", "log.csv --force"])
def test_the_inputs_are_not_overwritten(run, out):
    before = [Path(name).read_text() for name in ("deck.csv", "log.csv")]
    assert run(f"fit log.csv --deck deck.csv --out {out}")[0] == 2
    assert [Path(name).read_text() for name in ("deck.csv", "log.csv")] == before


def test_fit_and_clues_name_the_same_cards_to_test(run):
    write_files(*play_log(Trial("", 8, 2), seed=2), Path())
    fitted = json.loads(run(f"{FIT} --players 2 --format json")[1])["test_next"]
    advised = [
        each["id"]
        for each in json.loads(run("clues deck.csv --log log.csv --players 2 --format json")[1])[
            "test_next"
        ]
    ]
    assert len(advised) > 4
    assert fitted[: len(advised)] == advised


def test_a_card_that_is_seldom_solved_is_condemned_without_knowing_why(run):
    # Half of 60 rounds unsolved is four standard errors past the limit of a quarter.
    ends = [f"{' '.join(str((at + n) % 8 + 1) for n in range(at % 8 + 1))},yes" for at in range(30)]
    ends += ["2 1 3 4 5 6 7 8,no"] * 30
    Path("own.csv").write_text("card,guessers,clues,solved\n" + "\n".join(f"A,3,{e}" for e in ends))
    run("fit own.csv --out new.csv")
    (card,) = json.loads(run("clues new.csv --format json")[1])["cards"]
    assert "Ask the players" in " ".join(run("clues new.csv")[1].split())
    assert (card["verdict"], card["faulty"] > 0.99) == ("too_hard", True)
    # Alone, the intervals let it be well known and well clued at once.
    Path("bare.csv").write_text(
        Path("new.csv").read_text().replace("lone_solve", "my").replace("_correlation", " x")
    )
    assert json.loads(run("clues bare.csv --format json")[1])["cards"][0]["verdict"] == "uncertain"


def test_fitting_a_fitted_deck_counts_no_round_twice(run):
    Path("deck.csv").write_text(Path("deck.csv").read_text().replace("fair", ""))
    run(FIT)
    _, out, _ = run("fit log.csv --deck new.csv --out again.csv")
    assert "fitted before" not in out  # nothing is lost
    assert Path("again.csv").read_text() == Path("new.csv").read_text()
    # A part of that log is not added to it, but other rounds are.
    Path("part.csv").write_text("\n".join(Path("log.csv").read_text().splitlines()[:3]))
    assert "fitted before" in run("fit part.csv --deck new.csv --out part-fit.csv")[1]
    run("fit part.csv --deck deck.csv --out fresh.csv --set guessing.order=printed")
    part, fresh = (balance.load_deck(name).cards[0] for name in ("part-fit.csv", "fresh.csv"))
    assert part.evidence.rounds == fresh.evidence.rounds == 2
    assert part.familiarity == pytest.approx(fresh.familiarity, abs=0.15)
    Path("later.csv").write_text("card,guessers,clues,solved\ncard 0,2,2 1,no")
    assert "fitted before" not in run("fit later.csv --deck new.csv --out later-fit.csv")[1]


def test_the_studios_log_is_found_beside_the_deck(run):
    assert run("fit --deck deck.csv --out new.csv")[0] == 2
    Path("log.csv").rename("deck-log.csv")
    assert json.loads(run("fit --deck deck.csv --out new.csv --format json")[1])["rounds"] == 15


@pytest.mark.parametrize("deck", ["--deck own.csv", ""])
def test_a_log_kept_by_hand_can_mark_a_rewrite(run, deck):
    Path("own.csv").write_text("card,clue\nOwl,New\nOwl,Same\nFox,Other\nFox,More\n")
    rows = ["Owl,1,1,yes,"] * 20 + ["Owl,1,2 1,yes,1", "Fox,1,1,yes,soon", "Owl,1,1 2,no,"]
    Path("log.csv").write_text("\n".join(["card,guessers,clues,solved,rewritten", *rows]))
    _, out, err = run(f"fit log.csv {deck} --out new.csv --format json")
    owl, fox = json.loads(out)["cards"]
    assert [[clue["rounds"] for clue in card["clues"]] for card in (owl, fox)] == [[1, 2], [1, 0]]
    assert "clue 1 of Owl" in " ".join(err.split())
    assert "not read" in " ".join(err.split())


def test_a_card_that_was_always_solved_early_is_not_taken_for_a_short_one(run):
    rows = "A,1,1,yes", "B,1,1 2 3 4,no", "C,1,1 2 3,no", "D,1,1 2 3 4,no"
    Path("own.csv").write_text("\n".join(["card,guessers,clues,solved", *rows]))
    run("fit own.csv --out new.csv --set guessing.order=printed")
    assert [len(card.slots) for card in balance.load_deck("new.csv").cards] == [4, 4, 3, 4]


def verdict_of(run, deck):
    return json.loads(run(f"clues {deck} --format json")[1])["cards"][0]


@pytest.mark.parametrize(("guessers", "seed"), [(5, 2), (5, 3), (4, 1)])
def test_one_unlucky_round_condemns_no_card_even_at_a_full_table(run, guessers, seed):
    Path("own.csv").write_text("card,clue,strength\n" + "Owl,Hoot,fair\n" * 9)
    Path("log.csv").write_text(f"card,guessers,clues,solved\nOwl,{guessers},3 1 2 4 5 6 7 8 9,no")
    run(f"fit log.csv --deck own.csv --out new.csv --seed {seed}")
    card = verdict_of(run, "new.csv")
    assert (card["verdict"], card["rewrite"]) == ("uncertain", None)


@pytest.mark.parametrize(
    ("familiarity", "strength", "verdict"),
    [
        ("0.3,0.1,", "0.1,0.05,0.2", "uncertain"),
        ("0.9,0.85,0.95", "0.6,x,0.8", "uncertain"),
        ("0.3,,", "0.1,0.05,0.2", "too_hard"),  # set by hand
        ("0.9,0.85,0.95", "0.7,,", "swingy"),
    ],
)
def test_a_figure_with_a_damaged_interval_is_not_taken_as_exact(
    run, familiarity, strength, verdict
):
    header = "card,clue,strength,strength_low,strength_high,"
    rows = [f"Owl,First,{strength},{familiarity}", *["Owl,Hoot,0.1,0.09,0.11"] * 11]
    Path("own.csv").write_text(
        "\n".join([f"{header}familiarity,familiarity_low,familiarity_high", *rows])
    )
    assert verdict_of(run, "own.csv")["verdict"] == verdict


def test_typed_rounds_heard_what_the_next_recorded_round_did(run):
    Path("own.csv").write_text("card,clue\nOwl,New\nOwl,Same\n")
    recorded = f"Owl,1,2 1,yes,{digest('Same')} {digest('Old')}"
    rows = ["Owl,1,2 1,yes,"] * 20 + [recorded, "Owl,1,1 2,no,"]
    Path("log.csv").write_text("\n".join(["card,guessers,clues,solved,heard", *rows]))
    (owl,) = json.loads(run("fit log.csv --deck own.csv --out new.csv --format json")[1])["cards"]
    assert [clue["rounds"] for clue in owl["clues"]] == [1, 22]


def test_a_typed_round_counts_once_for_a_clue_that_moved(run):
    Path("own.csv").write_text("card,clue\nOwl,Second\nOwl,First\n")
    rows = ["Owl,1,1 2,no,"] * 3 + [f"Owl,1,1,yes,{digest('First')}"]
    Path("log.csv").write_text("\n".join(["card,guessers,clues,solved,heard", *rows]))
    (owl,) = json.loads(run("fit log.csv --deck own.csv --out new.csv --format json")[1])["cards"]
    assert [clue["rounds"] for clue in owl["clues"]] == [0, 4]


def test_a_card_whose_clues_are_all_new_counts_as_unplayed(run):
    Path("own.csv").write_text("card,clue\nOwl,New\nOwl,Newer\nOwl,Newest\n")
    rows = [f"Owl,3,{at % 3 + 1},yes," for at in range(60)] + ["Owl,3,1,yes,1 2 3"]
    Path("log.csv").write_text("\n".join(["card,guessers,clues,solved,rewritten", *rows]))
    run("fit log.csv --deck own.csv --out new.csv")
    card = verdict_of(run, "new.csv")
    assert (card["verdict"], card["rewrite"]) == ("unrated", None)
