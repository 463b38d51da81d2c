"""What the compiled games share: one source run two ways, random streams, the cache, the cores.

A game's state is NumPy records. Compiled, a record is a bare pointer, so nothing is allocated or
counted; uncompiled, `plain` turns it into Python objects that the same code reads. Numba is slow
to import, so it is loaded only when a loop is compiled.
"""

import hashlib
import inspect
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from balance.defaults import Progress
from balance.errors import BalanceError
from balance.sim.statistics import stream
from balance.text.language import say

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")
Stream: TypeAlias = Any  # one uint64, changed in place
Stop: TypeAlias = NDArray[np.bool_]  # one flag, which a loop checks before each game

STREAM = (np.uint64, (1,))
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy", "forceinline": True}
_GOLDEN = 0x9E3779B97F4A7C15
_COMPILED_AS: dict[Callable[..., Any], Callable[..., Any]] = {}  # what compiled code may call
_NOT_INLINED: set[Callable[..., Any]] = set()
_REGISTERED: set[Callable[..., Any]] = set()


class Compiling(UserWarning):
    """Says what the wait is for, just before a game is compiled."""


def jitable(function: Function) -> Function:
    """A plain function that compiled code can call too. It must not allocate."""
    return compiled_as(function)(function)


def not_inlined(function: Function) -> Function:
    """As `jitable`, for a long function: a copy in each caller would slow the compiling."""
    _NOT_INLINED.add(function)
    return jitable(function)


def compiled_as(stand_in: Callable[..., Any]) -> Callable[[Function], Function]:
    """A plain function in whose place compiled code calls `stand_in`."""

    def register(function: Function) -> Function:
        _COMPILED_AS[function] = stand_in
        return function

    return register


def plain(records: Any) -> Any:
    """A record as a namespace of Python numbers and lists; an array as a list."""
    if not records.dtype.names:
        return records.tolist()
    if records.ndim:
        return [plain(record) for record in records]
    return SimpleNamespace(**{name: records[name].tolist() for name in records.dtype.names})


@compiled_as(lambda number: np.uint64(number))
def _wrap(number: int) -> int:
    return number & 0xFFFFFFFFFFFFFFFF


@jitable
def _mix(bits: int) -> int:
    """SplitMix64's output function."""
    bits = _wrap((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9)
    bits = _wrap((bits ^ (bits >> 27)) * 0x94D049BB133111EB)
    return bits ^ (bits >> 31)


def run_key(seed: int, game: str) -> int:
    """The number from which all of a run's streams start."""
    return int(stream(seed, game).integers(2**63))


@jitable
def start_stream(state: Stream, key: int, game: int, lane: int) -> None:
    """Start a stream that depends only on the run's key, the game's number and the lane."""
    of_game = _mix(_wrap(_wrap(key) + _wrap(game) * _GOLDEN))
    state[0] = _mix(_wrap(of_game + _wrap(lane) * _GOLDEN))


@jitable
def uniform(state: Stream) -> float:
    """From 0 up to, but never, 1."""
    state[0] = _wrap(state[0] + _GOLDEN)
    return (_mix(state[0]) >> 11) * 2.0**-53


@jitable
def below(state: Stream, count: int) -> int:
    """A whole number from 0 up to, but never, `count`."""
    return int(uniform(state) * count)


def _threads_asked() -> int | None:
    if not (text := os.environ.get("NUMBA_NUM_THREADS", "").strip()):
        os.environ.pop("NUMBA_NUM_THREADS", None)  # Numba warns of an empty one
        return None
    with suppress(ValueError):
        if int(text) > 0:
            return int(text)
    raise BalanceError(
        say(
            'NUMBA_NUM_THREADS is "{text}"; set it to a whole number of cores, 1 or more, '
            "or unset it to use them all",
            text=text,
        )
    )


@cache
def _numba() -> Any:
    _threads_asked()  # before Numba's import stumbles over it
    # Numba is untyped, and loads these two only on request.
    try:
        import_module("numba.extending")
        import_module("numba.core.event")
    except ImportError as error:
        raise BalanceError(
            say(
                "whole games need Numba, which cannot be loaded ({cause}); install it with "
                "`pip install numba`. A report needs none with --games 0, and a check with "
                "--set check.games=0",
                cause=error,
            )
        ) from None
    return import_module("numba")


def _parts(loop: Callable[..., Any]) -> tuple[list[Callable[..., Any]], list[str]]:
    """The loop with every function it can reach, and the constants that they read."""
    functions, constants = [loop], []
    for function in functions:  # grows meanwhile
        body = _COMPILED_AS.get(function, function)
        names = body.__code__.co_names
        values = [body.__globals__.get(name) for name in names]
        values += [cell.cell_contents for cell in body.__closure__ or ()]
        modules = [vars(value) for value in values if isinstance(value, ModuleType)]
        for value in values + [module.get(name) for module in modules for name in names]:
            if isinstance(value, FunctionType) and value in _COMPILED_AS:
                if value not in functions:
                    functions.append(value)
            elif isinstance(value, int | float | str | tuple | np.generic | np.ndarray):
                constants.append(repr(value.tolist() if isinstance(value, np.ndarray) else value))
    return functions, constants


def _register(function: Callable[..., Any]) -> None:
    if function not in _REGISTERED:
        _REGISTERED.add(function)
        options = _OPTIONS | {"forceinline": function not in _NOT_INLINED}
        overload = _numba().extending.overload(function, jit_options=options, strict=False)
        overload(lambda *_: _COMPILED_AS[function])


def compile_loop(loop: Function, *example: object) -> Function:
    """`loop` compiled for arguments like `example`: from memory, from disk, or else afresh."""
    numba = _numba()
    if numba.config.DISABLE_JIT:
        return loop
    return cast(Function, _compile(loop, tuple(map(numba.typeof, example))))


@cache
def _compile(loop: FunctionType, signature: tuple[object, ...]) -> object:
    numba = _numba()
    functions, constants = _parts(loop)
    for function in functions[1:]:
        _register(function)
    # Numba watches only the loop's own file, so its cache goes by a name that covers the rest.
    digest = hashlib.sha256(repr(constants).encode())
    for source in dict.fromkeys((__file__, *map(inspect.getfile, functions))):
        with suppress(OSError):
            digest.update(Path(source).read_bytes())
    named = FunctionType(loop.__code__, loop.__globals__)
    named.__qualname__ = f"{loop.__name__}_{digest.hexdigest()[:16]}"
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(named)
    except RuntimeError:  # no folder can be written
        _announce(
            say("No cache folder can be written, so every run waits; set NUMBA_CACHE_DIR to one.")
        )
        return numba.njit(signature, nogil=True, **_OPTIONS)(named)
    folder = Path(dispatcher.stats.cache_path)
    try:
        with numba.core.event.install_listener("numba:compile", _announcer(dispatcher)):
            dispatcher.compile(signature)
    except Compiling:  # warnings are errors here
        raise
    except Exception:  # a damaged cache can raise anything; a fault of ours is raised again below
        _forget(folder, loop, keep=None)
        if not dispatcher.signatures:
            _announce(say("Its cache was damaged, and has been cleared."))
            return numba.njit(signature, nogil=True, **_OPTIONS)(named)
    if dispatcher.stats.cache_misses:
        _forget(folder, loop, keep=named.__qualname__)
    return dispatcher


def _announce(then: str) -> None:
    message = say("Compiling the game, which takes up to about 15 seconds. {then}", then=then)
    warnings.warn_explicit(message, Compiling, "balance", 0)  # no line of source to quote


def _announcer(dispatcher: object) -> object:
    listener = _numba().core.event.Listener

    class Announcer(listener):  # type: ignore[misc, valid-type]
        def on_start(self, event: Any) -> None:
            if event.data["dispatcher"] is dispatcher:
                _announce(say("Later runs start at once."))

        def on_end(self, event: Any) -> None:
            pass

    return Announcer()


def _forget(folder: Path, loop: FunctionType, keep: str | None) -> None:
    """Remove what was cached for other versions of the source."""
    for path in folder.glob(f"{Path(inspect.getfile(loop)).stem}.{loop.__name__}_*.nb[ci]"):
        if keep is None or keep not in path.name:
            with suppress(OSError):
                path.unlink()


def cores() -> int:
    """The cores this process may use, or NUMBA_NUM_THREADS if that is set."""
    return _threads_asked() or max(1, int(_numba().config.NUMBA_NUM_THREADS))


def in_batches(
    work: Callable[[int, int, Stop], Result],
    games: range,
    size: int,
    threads: int,
    progress: Progress | None = None,
) -> Iterator[Result]:
    """`work(first game, how many, stop)` for each batch, in order, and only a few batches ahead.

    With no `threads`, the work is done in the caller's own thread, when it is asked for.
    """
    from concurrent.futures import Future, ThreadPoolExecutor

    stop = np.zeros(1, np.bool_)
    batches = ((first, min(size, games.stop - first), stop) for first in games[::size])
    pool = ThreadPoolExecutor(max(1, threads))

    def ahead() -> Iterator[Result]:
        waiting: deque[Future[Result]] = deque()
        for batch in batches:
            waiting.append(pool.submit(work, *batch))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    try:
        for done, result in enumerate(ahead() if threads else (work(*b) for b in batches), 1):
            if progress:
                progress(min(done * size, len(games)), len(games))
            yield result
    finally:  # also on Ctrl-C, and when the caller stops asking
        stop[0] = True
        pool.shutdown(cancel_futures=True)
