import asyncio
import os
import time
from fractions import Fraction

import pytest

import balance
from balance.errors import BalanceError, TaskError
from balance.odds import solve as solver
from balance.studio import worker
from balance.studio.pages import Studio
from balance.studio.source import Source
from balance.text.language import say, speaking


def solved_afresh(goal):
    """The odds, and whether the solver had to work for them."""
    known = list(solver._answers.values())
    odds = balance.solve(goal, dice=5, rolls=3, keep="yes")
    return odds.exact, not any(odds is each for each in known)


def endless(started, deaf=False):
    while True:
        try:
            started.touch()
            while True:
                time.sleep(0.001)
        except KeyboardInterrupt:
            if not deaf:
                raise


def faulty():
    print("this must not get in among the replies")
    raise TaskError(say("Notes"), "dice")


def with_worker(scene):
    async def run():
        one = worker.Worker()
        try:
            await asyncio.wait_for(scene(one), 60)
        finally:
            await one.close()

    asyncio.run(run())


async def cancel_endless(one, folder, deaf=False):
    job = asyncio.create_task(one.run(endless, folder / "started", deaf))
    while not (folder / "started").exists():
        await asyncio.sleep(0.01)
    job.cancel()


def test_a_cancel_keeps_the_solved_cards_and_spoils_none(tmp_path):
    async def scene(one):
        assert await one.run(solved_afresh, "kind >= 5") == (Fraction(347897, 7558272), True)
        await cancel_endless(one, tmp_path)
        for attempt in range(20):  # cut off at ever later points of the solver
            job = asyncio.create_task(one.run(solved_afresh, "total(sum) >= 60"))
            await asyncio.sleep(attempt / 2000)
            job.cancel()
        whole = solved_afresh("total(sum) >= 60")[0]
        assert (await one.run(solved_afresh, "total(sum) >= 60"))[0] == whole
        assert await one.run(solved_afresh, "kind >= 5") == (Fraction(347897, 7558272), False)

    with_worker(scene)


def test_a_worker_outlasts_faults_and_is_replaced_if_it_hangs_or_dies(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "GRACE", 0.1)

    async def scene(one):
        first = await one.run(os.getpid)
        with speaking("de"), pytest.raises(BalanceError, match=say("Notes")):
            await one.run(faulty)
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            await one.run(divmod, 1, 0)
        assert await one.run(os.getpid) == first
        await cancel_endless(one, tmp_path, deaf=True)
        assert await one.run(os.getpid) != first
        with pytest.raises(BalanceError, match="broke off"):
            await one.run(os._exit, 1)
        assert await one.run(abs, -2) == 2

    with_worker(scene)


def version_after(source, folder):
    """Endless at the first try."""
    if not (mark := folder / "started").exists():
        endless(mark)
    return source.version


def test_a_job_begins_again_after_a_save_or_an_urgent_one(tmp_path):
    async def under_way(studio):
        (tmp_path / "started").unlink(missing_ok=True)
        job = asyncio.create_task(studio.do("card", version_after, tmp_path))
        while not (tmp_path / "started").exists():
            await asyncio.sleep(0.01)
        return job

    async def scene(one):
        studio = Studio(Source((), None, (), None, 4, None))
        studio.workers["card"] = one
        job = await under_way(studio)
        studio.saved()
        assert await job == 1
        job = await under_way(studio)
        assert await studio.do("card", version_after, tmp_path, urgent=True) == 1
        assert await job == 1

    with_worker(scene)


def test_only_old_drafts_are_forgotten():
    solver.forget_answers()
    goals = ["sum >= 11", "sum >= 12", "sum >= 13"]
    for goal in goals:
        solved_afresh(goal)
    solver.forget_answers({next(iter(solver._answers))[0]}, latest=1)
    assert [solved_afresh(goal)[1] for goal in goals] == [False, True, False]


def reads_the_null_device():
    return os.path.samestat(os.fstat(0), os.stat(os.devnull))


def test_no_pipe_is_left_at_descriptor_0_for_numpy_to_hang_on():
    async def scene(one):
        assert await one.run(reads_the_null_device)

    with_worker(scene)
