import json

import pytest

import balance
from balance.cli import main
from tests.decks.samples import write

pytestmark = pytest.mark.filterwarnings("ignore:Compiling the game")
CLUES = "card,clue,strength\n" + "".join(
    f"{name},[bold]Hint {n},{word}\n"
    for name, word in (("Owl", "fair"), ("Oak", "weak"))
    for n in range(20)
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    write(tmp_path, "clues.csv", CLUES)
    write(tmp_path, "tasks.csv", "id,chips,odds,copies\nCoin,1,50%,30\n")

    def run(line, code=0):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        out, err = capsys.readouterr()
        assert exit.value.code == code, err
        return err if code else out

    return run


def document(run, flags):
    return json.loads(run(f"simulate clues.csv --format json {flags}"))


def test_json_and_python_give_the_same_figures(run):
    found = document(run, "--games 500 --players 3 --bots always,never,smart")
    assert (found["games"], found["unfinished"]) == (500, 0)
    assert sum(seat["win"] for seat in found["seats"]) == pytest.approx(1)
    assert [seat["stealing_points"]["value"] > 0 for seat in found["seats"]] == [True, False, True]
    assert sum(c["rounds"] for c in found["cards"]) == pytest.approx(500 * found["rounds"]["mean"])
    raced = balance.simulate(balance.load_deck("clues.csv"), 500, players=3, bots=found["bots"])
    assert raced.seats["win"].tolist() == [seat["win"] for seat in found["seats"]]
    assert raced.cards["id"].tolist() == ["Owl", "Oak"]


@pytest.mark.parametrize(
    "flags",
    [
        "--games 1",
        "--games 2 --players 2 --compare guessing.track=1",
        "--games 300 --players 6 --set guessing.skill=[1,2]",
        "--games 9 --set guessing.round_limit=1 --set guessing.sun_fields=[]",
        "--trace",
    ],
)
def test_any_run_fits_80_columns_and_has_plain_json(run, flags):
    assert max(map(len, run(f"simulate clues.csv {flags}").splitlines())) <= 80
    json.dumps(document(run, flags), allow_nan=False)


@pytest.mark.parametrize(
    ("change", "figure"),
    [("track=30", "rounds"), ("weak=0.5", "slots"), ("steal_policy=never", "steals")],
)
def test_a_comparison_shows_the_change(run, change, figure):
    (found,) = document(run, f"--games 300 --bots always --compare guessing.{change}")[
        "comparisons"
    ]
    assert {row["figure"]: row for row in found["figures"]}[figure]["change"]["high"] < 0


def test_the_trace_is_the_first_race(run):
    last, played = (
        document(run, "--trace --seed 5")["events"][-1],
        document(run, "--games 1 --seed 5"),
    )
    assert (played["seats"][last["seat"]]["win"], played["rounds"]["mean"]) == (1, last["round"])
    assert "[bold]Hint" in run("simulate clues.csv --trace")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--bots alwys", 'did you mean "always"'),
        ("--bots always,never", "2 bots for 4 players"),
        ("--compare zocken.bank=48", "guessing.track=60"),
    ],
)
def test_bad_input_says_why(run, flags, said):
    assert said in " ".join(run(f"simulate clues.csv {flags}", code=2).split())


@pytest.mark.parametrize(
    ("bots", "played"), [("simple", ["simple", "smart"]), ("always", ["smart", "always"])]
)
def test_a_report_gives_the_bots_to_their_game(run, tmp_path, bots, played):
    run(f"report tasks.csv clues.csv --games 50 --trials 0 --bots {bots} --formats json --out r")
    decks = json.loads((tmp_path / "r/report.json").read_text())["decks"]
    assert [deck["simulate"]["bots"][0] for deck in decks] == played
