from pathlib import Path

import msgspec
import pytest

from balance.errors import BalanceError
from balance.games.guessing.analysis import ClueAnalysis, WatchedClues
from balance.project.project import Project
from balance.studio.changes import changes
from balance.studio.downloads import run_download
from balance.studio.faults import sound_decks
from balance.studio.games import games_of
from balance.studio.overview import overview_of
from balance.studio.source import Judged

RUN = Project().plan(4)
HEAD = "id,name,chips,dice,rolls,keep,goal\n"
SOUND = "six,Six,3,1,1,no,sum == 6\nhigh,High,2,1,1,no,sum >= 5\nhalf,Half,1,1,1,no,sum >= 4\n"


@pytest.fixture
def save(tmp_path):
    def saved(text, name="deck.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return [tmp_path / name]

    return saved


def watch(paths, project=None):
    (deck,) = sound_decks(project or Project(), paths)
    return overview_of(deck, RUN)


@pytest.mark.parametrize(
    ("row", "place", "typed"),
    [
        ("x,X,2,2,1,no,summ > 3", "Row 5, column goal (G5)", "summ > 3"),
        ("x,X,lots,2,1,no,sum > 3", "Row 5, column chips (C5)", "lots"),
        ("six,X,2,2,1,no,sum > 3", "Row 5, column id (A5)", "six"),
        ("x,X,2,2,1,no,has(1,2)", "Row 5", ""),
        ("x,X,score,2,1,no,score sum - 5", "Row 5, column chips (C5)", "score"),  # only if solved
    ],
)
def test_a_faulty_row_names_its_cell_and_the_others_stay(save, row, place, typed):
    paths = save(f"{HEAD}{SOUND}{row}\n")
    overview = watch(paths)
    assert [(each.place, each.card, each.typed) for each in overview.faults] == [
        (place, "X", typed)
    ]
    assert [line.figure for line in overview.lines] == ["16.7%", "33.3%", "50.0%"]
    with pytest.raises(BalanceError, match="row 5"):
        run_download(Judged(sound_decks(Project(), paths)[0], Project(), RUN), "report")


@pytest.mark.parametrize("text", ["", HEAD, f"{HEAD}x,X,2,2,1,no,summ\n", "id,dice\nx,2\n"])
def test_a_deck_with_nothing_to_show_is_an_error(save, text):
    with pytest.raises(BalanceError, match=r"deck\.csv"):
        watch(save(text))


def test_a_fault_in_an_expansion_names_its_file(save):
    (more,) = save(f"{HEAD}a,A,1,1,1,no,sum > 1\nx,X,score,2,1,no,score sum - 5\n", "more.csv")
    settings = Project().settings
    decks = msgspec.structs.replace(settings.decks, expansions=(str(more),))
    project = Project(msgspec.structs.replace(settings, decks=decks))
    overview = watch(save(HEAD + SOUND), project)
    assert [each.place for each in overview.faults] == ["more.csv, row 3, column chips (C3)"]
    assert len(overview.lines) == 4


@pytest.mark.parametrize(
    ("rows", "left"),
    [
        ("Owl,a,0.1\nOwl,b,lots\nCat,c,0.1\nCat,d,0.2", ["Cat"]),
        ("Owl,a,0.1\n,b, split,0.1\n,e,0.1\nCat,c,0.1\n,d,0.2", ["Cat"]),
        ("Owl,a,0.1\n,b,0.1\nCat,c, split,0.1\n,d,0.2\nElk,e,0.1\n,f,0.1", ["Elk"]),
    ],
)
def test_a_clue_card_is_never_scored_with_a_slot_short_or_over(save, rows, left):
    overview = watch(save(f"card,clue,strength\n{rows}\n"))
    assert [line.id for line in overview.lines] == left
    assert len(overview.faults) == 1


def test_remembered_clue_cards_get_the_verdicts_of_a_fresh_run(save):
    lines = (Path(__file__).parents[2] / "cards/clues.csv").read_text("utf-8").splitlines()
    paths, run = save("\n".join(lines[:81])), Project().plan(4)
    for _ in range(2):
        (deck,) = sound_decks(Project(), paths)
        assert WatchedClues(deck, run).verdicts == ClueAnalysis(deck, run).verdicts


def test_changes_tell_what_a_save_did(save):
    first = watch(save(HEAD + SOUND))
    easier = watch(save(HEAD + SOUND.replace("sum == 6", "sum >= 2")))
    broken = watch(save(HEAD + SOUND.replace("sum == 6", "summ")))
    swapped = watch(save(HEAD + SOUND.replace("six,Six", "one,One").replace("Half,1", "Half,2")))
    assert changes(first, first) == {}
    assert changes(first, easier) == {"six": "Six: 16.7% → 83.3%, now overpaid"}
    assert changes(first, broken) == {"six": "Six: left out for a fault"}
    assert changes(broken, first) == {"six": "Six: back in the deck, 16.7%, ok"}
    assert list(changes(first, swapped).values()) == [
        "One: new in the deck, 16.7%, ok",
        "Half: chips 1 → 2",
        "Six: out of the deck",
    ]


def test_dots_stand_at_their_odds_and_step_down(save):
    (panel,) = watch(save(HEAD + SOUND)).panels
    assert [dot.x for dot in panel.dots] == pytest.approx([1 / 6, 1 / 3, 1 / 2])
    ticks = {text: place for place, text in panel.y_ticks}
    assert [dot.y for dot in panel.dots] == [ticks["3"], ticks["2"], ticks["1"]]


def test_an_unpriced_deck_says_why_no_game_is_played(save):
    rest = "".join(f"c{n},C{n},1,1,1,no,sum >= 4\n" for n in range(30))
    (deck,) = sound_decks(Project(), save(HEAD + SOUND.replace("Six,3", "Six,") + rest))
    assert games_of(deck, RUN).about.startswith("Whole games are left out")


def test_a_small_deck_is_offered_only_a_table_that_it_can_be_dealt_to(save):
    def about(cards):
        rows = "".join(f"c{n},C{n},1,1,1,no,sum == 6\n" for n in range(cards))
        return games_of(sound_decks(Project(), save(HEAD + rows))[0], RUN).about

    two, four = (size * RUN.settings.zocken.hand_size(size) for size in (2, 4))
    assert f"Add {four - two} more" in about(two) and "enough for 2 players" in about(two)
    assert "enough" not in about(two - 1)
