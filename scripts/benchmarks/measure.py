"""Timing, and the line each measurement prints. Both sides of a ratio come from the same run."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from statistics import median


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self) -> str:
        target = ""
        if self.at_most is not None or self.at_least is not None:
            bound = f"at most {self.at_most}" if self.at_most else f"at least {self.at_least}"
            target = f"{bound}: {'MISSED' if self.missed else 'met'}"
        digits = 2 if self.value < 10 else 0
        return f"{self.what:<58}{self.value:>8.{digits}f} {self.unit:<14}{target}"


@dataclass(frozen=True)
class Skipped:
    what: str
    install: str
    missed = False

    def __str__(self) -> str:
        return f"{self.what:<58} skipped; to measure it: {self.install}"


def agree(what: str, ours: object, theirs: object) -> None:
    """A speed means nothing beside a different answer, so that ends the run."""
    if ours != theirs:
        sys.exit(f"{what}: the answers differ: {ours} and {theirs}")


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float


def python(
    *arguments: str, repeats: int = 5, env: Mapping[str, str] | None = None, status: int = 0
) -> Process:
    """The median time and peak memory of a whole process, run in an empty folder."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=folder,
                env={**os.environ, **(env or {})},
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
            output = process.stdout.read()
            _, ended, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if os.waitstatus_to_exitcode(ended) != status:
                errors.seek(0)
                sys.exit(f"{' '.join(arguments)} did not exit with {status}:\n{errors.read()}")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        runs.append((seconds, kilobytes / 1024, usage.ru_utime + usage.ru_stime))
    times, peaks, processor = zip(*runs, strict=True)
    return Process(median(times), max(peaks), output, median(processor))


def balance(
    *arguments: str, repeats: int = 5, env: Mapping[str, str] | None = None, status: int = 0
) -> Process:
    return python("-m", "balance", *arguments, repeats=repeats, env=env, status=status)


@cache
def the_import() -> Process:
    return python("-c", "import pandas, matplotlib.pyplot", repeats=9)


def yardstick() -> float:
    """Seconds to import pandas and pyplot."""
    return the_import().seconds


def in_imports(what: str, process: Process, at_most: float) -> Result:
    return Result(what, process.seconds / yardstick(), "x the import", at_most=at_most)


def timed(work: Callable[[], object], repeats: int = 5) -> tuple[float, object]:
    """The median processor seconds of a call, and what it returned."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        answer = work()
        times.append(time.process_time() - start)
    return median(times), answer
