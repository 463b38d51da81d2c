"""Processes that do the slow work, so that the server always answers.

A job is cancelled by interrupting it, which keeps the cards that its process has solved. Only a
process that does not stop is replaced. Each ends when its input closes, so none outlives the
server, however that ends.
"""

import _thread
import asyncio
import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from types import FrameType
from typing import IO, TypeVar

from balance.errors import BalanceError
from balance.sheets.choices import Undecided
from balance.text.language import language, say, speaking

Result = TypeVar("Result")
GRACE = 3.0  # seconds that a cancelled job has to stop
_SIZE = 8  # bytes, before each message; an empty message cancels, or asks for more time
_START = "import sys; sys.path[:] = sys.argv[2:]; from balance.studio.worker import main; main()"


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(_SIZE) + message


class Worker:
    """One process, which takes its jobs in turn."""

    def __init__(self, niceness: int = 0) -> None:
        self.niceness = niceness
        self.process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._stopping: asyncio.Task[None] | None = None

    async def run(self, job: Callable[..., Result], *args: object) -> Result:
        """`job(*args)` in the current language. To cancel this is to cancel the job."""
        order = _framed(pickle.dumps((language(), job, args)))
        async with self._turn:
            if self._stopping:
                await asyncio.shield(self._stopping)
            if not self.process or self.process.returncode is not None:
                self.process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-c", _START, str(self.niceness), *sys.path),
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                    process_group=0,  # Ctrl-C is the server's to handle
                )
            self._send(order)
            heard = asyncio.Event()
            reply = asyncio.create_task(self._reply(heard))
            try:
                message = await asyncio.shield(reply)
            except asyncio.CancelledError:
                self._stopping = asyncio.create_task(self._stop(reply, heard))
                raise
            if message is None:
                await self.close()
                raise BalanceError(
                    say("The calculation broke off, perhaps for lack of memory. Try again.")
                )
        result: Result
        fault, result = pickle.loads(message)
        if fault:
            raise fault
        return result

    def _send(self, data: bytes) -> None:
        if self.process and self.process.stdin and not self.process.stdin.is_closing():
            self.process.stdin.write(data)

    async def _reply(self, heard: asyncio.Event) -> bytes | None:
        """None if the process has ended."""
        if self.process and (stream := self.process.stdout):
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                while not (size := int.from_bytes(await stream.readexactly(_SIZE))):
                    heard.set()
                return await stream.readexactly(size)
        return None

    async def _stop(self, reply: "asyncio.Task[bytes | None]", heard: asyncio.Event) -> None:
        self._send(_framed(b""))
        heard.set()
        while heard.is_set() and not reply.done():
            heard.clear()
            await asyncio.wait([reply], timeout=GRACE)
        if not reply.done() or reply.result() is None:
            await self.close()

    async def close(self) -> None:
        """Ends the process. The next job starts a new one."""
        process, self.process = self.process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


class _Cancelled(KeyboardInterrupt):
    """What is written to survive Ctrl-C survives this."""


class _Jobs:
    """The worker's own side."""

    def __init__(self, orders: IO[bytes], replies: IO[bytes]) -> None:
        self.orders, self.replies = orders, replies
        self.waiting: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self.cancelled = self.finished = 0  # the number of the last such job
        self.running: int | None = None
        self.excused = 0.0

    def listen(self) -> None:
        """Queues each order, and passes on each cancellation, until the input closes."""
        number = 0
        while head := self.orders.read(_SIZE):
            if size := int.from_bytes(head):
                number += 1
                self.waiting.put((number, self.orders.read(size)))
            else:
                self.cancelled = number
                threading.Thread(target=self._insist, args=[number], daemon=True).start()
        os._exit(0)

    def _insist(self, number: int) -> None:
        while self.finished < number:
            _thread.interrupt_main()
            time.sleep(0.02)

    def interrupt(self, _: int, frame: FrameType | None) -> None:
        """Stops the running job if it was cancelled, unless that is unsafe just now."""
        if self.running != self.cancelled:
            return
        # Half an import or compilation would spoil the process, and a finalizer cannot raise.
        for each, _line in traceback.walk_stack(frame):
            package = each.f_globals.get("__name__", "").partition(".")[0]
            if package in ("importlib", "numba", "weakref") or each.f_code.co_name == "__del__":
                if time.monotonic() > self.excused + GRACE / 10:
                    self.excused = time.monotonic()
                    self._send(b"")
                return
        self.running = None  # once only, so that it can tidy up
        raise _Cancelled

    def _send(self, message: bytes) -> None:
        try:
            self.replies.write(_framed(message))
            self.replies.flush()
        except OSError:
            os._exit(0)

    def _answer(self, number: int, order: bytes) -> bytes:
        try:
            try:
                self.running = number
                chosen, job, args = pickle.loads(order)
                with speaking(chosen):
                    return pickle.dumps((None, job(*args)))
            finally:
                self.running = None
        except _Cancelled:
            return pickle.dumps((None, None))
        except Undecided as error:
            return pickle.dumps((error, None))
        except BalanceError as error:  # its subclasses take other arguments than they pickle
            return pickle.dumps((BalanceError(str(error)), None))
        except Exception:
            return pickle.dumps((RuntimeError(traceback.format_exc()), None))

    def work(self, thorough: bool) -> None:
        """Answers the orders in turn. If `thorough`, it frees memory after each."""
        while True:
            number, order = self.waiting.get()
            answer = self._answer(number, order)
            self.finished = number
            self._send(answer)
            if thorough:  # games leave few objects, but large ones
                gc.collect()


def main() -> None:
    """Runs a worker process, which `Worker` starts."""
    # The pipes get numbers of their own, so that nothing printed gets in among the replies.
    jobs = _Jobs(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    # On Windows, importing NumPy inspects descriptor 0, and hangs while a thread reads its pipe.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    signal.signal(signal.SIGINT, jobs.interrupt)
    niceness = int(sys.argv[1])
    if hasattr(os, "nice"):
        os.nice(niceness)
    gc.set_threshold(20_000)
    warnings.filterwarnings("ignore", module=r"balance\Z")  # that a game is being compiled
    threading.Thread(target=jobs.listen, daemon=True).start()
    jobs.work(thorough=niceness > 0)
