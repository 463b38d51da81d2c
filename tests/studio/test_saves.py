import asyncio
import os
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from balance.studio import saves
from balance.studio import source as sources
from balance.studio.saves import Watch
from balance.studio.source import Source

DECK = "name,dice,goal\nA,2,sum >= {}\n"


def workbook(path, least):
    book = Workbook()
    book.active.append(["name", "dice", "goal"])
    book.active.append(["A", 2, f"sum >= {least}"])
    book.save(path)
    return path.read_bytes()


def watching(scene, *paths, overrides=()):
    """`scene` gets a function that waits for the next save and gives the decks' goals."""

    async def run():
        stop, seen = asyncio.Event(), asyncio.Queue()
        watch = Watch(Source(paths, None, overrides, None, 4, None))

        async def follow():
            async for _ in watch.saves(stop):
                sources._project.cache_clear()
                sources._decks.cache_clear()
                try:
                    seen.put_nowait([c.task.goal.text for c in watch.source.task_decks[0].cards])
                except ValueError as error:
                    seen.put_nowait(str(error))

        following = asyncio.create_task(follow())
        try:
            await scene(lambda: asyncio.wait_for(seen.get(), 20))
            await asyncio.sleep(0.1)
            assert seen.empty()
        finally:
            stop.set()
            await following

    asyncio.run(run())


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(saves, "RECHECK_MS", 100)


def test_each_way_of_saving_is_one_save_and_never_a_fault(tmp_path):
    deck = tmp_path / "deck.xlsx"
    excel, libre, _ = (workbook(deck, least) for least in (8, 9, 7))

    async def scene(saved):
        for lock in ("~$deck.xlsx", ".~lock.deck.xlsx#"):
            (tmp_path / lock).write_text("someone")
        (tmp_path / "A1B2C3D4").write_bytes(excel)
        deck.rename("E5F6.tmp")
        await asyncio.sleep(0.2)
        (tmp_path / "A1B2C3D4").rename(deck)
        assert await saved() == ["sum >= 8"]
        with deck.open("wb", buffering=0) as file:
            for part in (libre[:1000], libre[1000:]):
                await asyncio.sleep(0.2)
                file.write(part)
        assert await saved() == ["sum >= 9"]

    watching(scene, deck)


def test_a_deck_is_followed_through_the_loss_of_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(saves, "PATIENCE", 0.1)
    deck = tmp_path / "cards" / "deck.csv"
    deck.parent.mkdir()
    deck.write_text(DECK.format(7))

    async def scene(saved):
        shutil.rmtree(deck.parent)
        assert "deck.csv" in await saved()
        deck.parent.mkdir()
        for least in (8, 9):
            deck.write_text(DECK.format(least))
            assert await saved() == [f"sum >= {least}"]

    watching(scene, deck)


def test_settings_expansions_and_the_decks_that_they_name_are_followed(tmp_path):
    (tmp_path / "cards").mkdir()
    deck, more, settings = (tmp_path / n for n in ("cards/deck.csv", "more.csv", "balance.toml"))
    deck.write_text(DECK.format(7))
    more.write_text("name,dice,goal\nB,2,sum == 2\n")

    async def scene(saved):
        settings.write_text('[decks]\ntasks = "cards/deck.csv"\n')
        assert await saved() == ["sum >= 7", "sum == 2"]
        deck.write_text(DECK.format(8))
        assert await saved() == ["sum >= 8", "sum == 2"]
        more.write_text("name,dice,goal\nB,2,sum == 3\n")
        assert await saved() == ["sum >= 8", "sum == 3"]
        settings.write_text("[decks")
        assert "balance.toml" in await saved()

    watching(scene, overrides=('decks.expansions=["more.csv"]',))


def test_a_change_of_times_or_rights_is_no_save(tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text(DECK.format(7))

    async def scene(saved):
        deck.chmod(0o600)
        os.utime(deck, (1e9, 1e9))
        await asyncio.sleep(0.3)
        deck.write_text(DECK.format(8))
        assert await saved() == ["sum >= 8"]

    watching(scene, deck)


def test_a_workbook_that_excel_holds_is_read_once_it_is_free(tmp_path, monkeypatch):
    deck, held, path_open = tmp_path / "deck.xlsx", set(), Path.open
    later, _ = workbook(deck, 8), workbook(deck, 7)

    def open_unless_held(path, mode="r", *args, **options):
        if path in held and mode == "rb":
            raise PermissionError(13, "Permission denied")
        return path_open(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open_unless_held)
    monkeypatch.setattr(saves, "PATIENCE", 0.05)

    async def scene(saved):
        held.add(deck)  # to open it is no save
        await asyncio.sleep(0.4)
        held.clear()
        assert await saved() == ["sum >= 7"]
        held.add(deck)
        deck.write_bytes(later)
        assert "deck.xlsx: cannot be read" in await saved()
        held.clear()
        assert await saved() == ["sum >= 8"]

    watching(scene, deck)
