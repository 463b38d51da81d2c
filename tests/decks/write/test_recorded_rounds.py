import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from balance import annotate, load_deck, tune
from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.deck.recording import add_round, remove_round
from balance.games.guessing.fit.heard import as_heard
from balance.games.guessing.fit.records import Round, digest
from balance.project.files import protect, protect_records
from balance.project.load import PLAIN
from balance.settings import load_settings

STEAL = Round("Käse", 3, (7, 12), True, None, True, ("bcdfg", "hjklm"))
OLD = Round("Bär", 2, (1, 2), False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("top", ["", "sep=;\r\n", "Testabend\r\n"])
def test_a_log_keeps_its_own_layout(tmp_path, encoding, top):
    log = tmp_path / "log.csv"
    log.write_bytes(
        f'{top}Notiz;Gelöst;Karte;Rater;Hinweise\r\n"a;b";nein;Bär;2;1 2'.encode(encoding)
    )
    for _ in range(2):  # as when an answer is lost
        add_round(log, STEAL, "r1", PLAIN)
    assert load_log(log).rounds == (OLD, STEAL)
    assert all("read as" in each for each in load_log(log).warnings)  # the code page's name
    text = log.read_bytes().decode("cp1252" if "sep" in top and "8" in encoding else encoding)
    assert text.startswith(top.strip())
    assert text.endswith('"a;b";nein;Bär;2;1 2;;;;\r\n;yes;Käse;3;7 12;;yes;bcdfg hjklm;r1\r\n')
    for _ in range(2):
        remove_round(log, "r1", PLAIN)
    assert load_log(log).rounds == (OLD,)


@pytest.mark.parametrize("card", ["007", "=1+1", "3-4", "#1 hit", "Total", 'a "b", c', "東京"])
def test_a_card_reads_back_as_it_was_called(tmp_path, card):
    played, log = Round(card, 1, (3,), True, 1, False, ("bcdfg",)), tmp_path / "new" / "log.csv"
    add_round(log, played, "r1", PLAIN)
    assert load_log(log).rounds == (played,)


def test_writers_at_once_lose_no_round(tmp_path):
    log, ids = tmp_path / "log.csv", {f"r{number}" for number in range(12)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda id: add_round(log, STEAL, id, PLAIN), ids))
    rows = csv.DictReader(log.read_text("utf-8-sig").splitlines())
    assert sorted(row["round_id"] for row in rows) == sorted(ids)


def test_a_lock_that_cannot_be_had_gets_a_plain_message(tmp_path, monkeypatch):
    monkeypatch.setattr("balance.games.guessing.deck.lock.LOCK_WAIT", 0)
    with FileLock(tmp_path / ".log.csv.lock"), pytest.raises(BalanceError, match="another studio"):
        add_round(tmp_path / "log.csv", STEAL, "r1", PLAIN)
    (tmp_path / "file").touch()
    with pytest.raises(BalanceError, match="is a file, not a folder"):
        add_round(tmp_path / "file" / "log.csv", STEAL, "r1", PLAIN)


WRITER = """
import os, sys
from pathlib import Path
from balance.project.load import PLAIN
from balance.games.guessing.deck.recording import Round, add_round
for number in range(20):
    if number == 10 and sys.argv[2] == "a":
        os.fsync = lambda _: os._exit(9)  # with the lock held, and the new file not in place
    add_round(Path(sys.argv[1]), Round("A", 1, (1,), False), f"{sys.argv[2]}{number}", PLAIN)
"""


def test_a_writer_that_dies_harms_neither_the_log_nor_another(tmp_path):
    log = tmp_path / "log.csv"
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, log, name]) for name in "ab"]
    assert [each.wait(60) for each in writers] == [9, 0]
    ids = [row["round_id"] for row in csv.DictReader(log.read_text().splitlines())]
    assert sorted(ids) == sorted([f"a{n}" for n in range(10)] + [f"b{n}" for n in range(20)])


def heard_in(folder, deck, *rounds):
    """Logs rounds, each a card and the texts of its first slots, and credits them to `deck`."""
    (folder / "deck.csv").write_text(deck)
    for at, (card, *texts) in enumerate(rounds):
        numbers, heard = tuple(range(1, len(texts) + 1)), tuple(map(digest, texts))
        add_round(folder / "log.csv", Round(card, 1, numbers, True, heard=heard), f"r{at}", PLAIN)
    cards = load_deck(folder / "deck.csv")
    log = load_log(folder / "log.csv", cards)
    moved, _, rewritten = as_heard(log.rounds, cards.cards)
    return [each.clues for each in moved], rewritten, log.warnings


def test_the_present_wording_of_either_language_counts(tmp_path):
    deck = "card,clue,clue_de\nSun,Hot,Warm\n"
    found = heard_in(tmp_path, deck, ("Sun", "Hot"), ("Sun", "Warm"), ("Sun", "Lau"))
    assert found == ([(1,), (1,), (2,)], (("Sun", 1),), ())


def test_a_log_outlives_cut_cards_and_slots(tmp_path):
    deck = "card,clue\nSun,Hot\nSun,! Pass\n"
    rounds = ("Sun", "Hot", "Big"), ("Sun", "Hot", "Big", "Far"), ("Moon", "Pale"), ("Moon", "Dry")
    clues, _, (warning,) = heard_in(tmp_path, deck, *rounds)
    assert clues == [(1, 3), (1, 3, 4)]
    assert 'row 4, column card: the deck no longer has "Moon"' in warning
    with pytest.raises(BalanceError, match='has no card "Sun"'):
        heard_in(tmp_path, "card,clue\nStar,Hot\n")


@pytest.mark.parametrize("write", [tune, annotate])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("old.csv", "card,guessers,clues,solved\nSun,1,1,no\n"),
        ("old.json", '{"format": "balance-baseline"}'),
        ("old.toml", "[rewards]\nmax_chips = 6\n"),
    ],
)
def test_force_replaces_only_decks(tmp_path, write, name, content):
    (tmp_path / "deck.csv").write_text("name,dice,goal,chips\nPair,2,kind >= 2,1\n")
    (tmp_path / name).write_text(content)
    with pytest.raises(BalanceError, match="in use as"):
        write(tmp_path / "deck.csv", tmp_path / name, force=True)
    assert (tmp_path / name).read_text() == content


def test_a_deck_takes_no_rounds(tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text("card,clue\nSun,Hot\n")
    with pytest.raises(BalanceError, match="this is a clue deck"):
        add_round(deck, STEAL, "r1", PLAIN)
    assert deck.read_text() == "card,clue\nSun,Hot\n"


def test_steals_typed_by_hand(tmp_path):
    log = tmp_path / "log.csv"
    head = "card,guessers,clues,solved,solver,stolen,heard\n"
    log.write_text(head + "a,3,4,no,,yes,\na,3,4,yes,2,yes,loudly\n")
    found = load_log(log)
    assert found.rounds == tuple(Round("a", 3, (4,), True, by, True) for by in (None, 2))
    assert "row 3, column heard" in found.warnings[0]
    deck = tmp_path / "deck.csv"
    deck.write_text("card,clue\na,one\na,two\na,three\na,four\n")
    log.write_text(head + "a,1,4,yes,,yes,\na,3,4,yes,1,yes,\n")
    with pytest.raises(BalanceError, match=r"(?s)two guessers or more.*cannot steal"):
        load_log(log, load_deck(deck))


def test_no_output_replaces_the_log_even_before_it_is_begun(tmp_path):
    config, log = tmp_path / "balance.toml", tmp_path / "log.csv"
    config.write_text('[decks]\nlog = "log.csv"\n')
    settings = load_settings(config)
    with pytest.raises(BalanceError, match="in use"):
        protect([log], settings)
    with pytest.raises(BalanceError, match="play-test log"):
        protect_records(log, settings)
