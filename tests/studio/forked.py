"""The studio, forked from a process that has made its imports already.

A fresh studio and its workers spend seconds on imports, which is most of a browser test. All that
follows the imports is the real thing. The tests of starting and stopping use `Running` itself.
"""

import asyncio
import gc
import multiprocessing
import os
import runpy
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection

from balance.studio.pages import NICENESS
from tests.studio.running import ROOT, Running

LIBRARIES = ["matplotlib.backends.backend_svg", "matplotlib.figure", "numba", "openpyxl", "pandas"]
OWN = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in ROOT.glob("balance/**/[!_]*.py")
]
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([*LIBRARIES, *sorted(OWN)])


class Forked(Running):
    def start(self, folder, args):
        return _Server(folder, args)


class _Server:
    """What `Running` needs of a `Popen`."""

    def __init__(self, folder, args):
        (out, their_out), (errors, their_errors) = os.pipe(), os.pipe()
        self.stdout, self.stderr = (os.fdopen(each, encoding="utf-8") for each in (out, errors))
        with Connection(their_out) as out, Connection(their_errors) as errors:
            self.fork = FORKS.Process(
                target=_serve, args=(folder, args, dict(os.environ), out, errors), daemon=True
            )
            self.fork.start()
        self.kill = self.fork.kill

    def send_signal(self, how):
        if self.fork.is_alive():
            os.kill(self.fork.pid, how)

    def communicate(self, timeout):
        reader = ThreadPoolExecutor(1)
        errors = reader.submit(self.stderr.read).result(timeout)
        reader.shutdown()
        self.fork.join(timeout)
        with self.stdout, self.stderr:
            return self.stdout.read(), errors


def _serve(folder, args, environment, out, errors):
    gc.freeze()  # or the first collection would copy every page of the parent
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, pipe in enumerate((out, errors), 1):
        with pipe:
            os.dup2(pipe.fileno(), number)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
    # Forked now, as it is unsafe once the server has threads.
    spare, afresh = [], asyncio.create_subprocess_exec
    for _ in NICENESS:
        spare.append(_Worker(spare))

    async def start_worker(*command, **options):
        return await (spare.pop().start(command) if spare else afresh(*command, **options))

    asyncio.create_subprocess_exec = start_worker
    sys.argv[1:] = args
    runpy.run_module("balance", run_name="__main__")


class _Worker:
    """What the studio needs of an asyncio `Process`. It waits to be given its command."""

    returncode = None

    def __init__(self, others):
        self.socket, theirs = socket.socketpair()
        self.command, awaited = FORKS.Pipe()
        self.pid = os.fork()
        if not self.pid:
            for each in (self, *others):  # so that each sees its input close with the server
                each.socket.close()
                each.command.close()
            self._run(awaited, theirs)
        theirs.close()
        awaited.close()

    def _run(self, awaited, channel):
        try:
            _python, _option, script, *args = awaited.recv()
        except EOFError:  # the server ended without needing it
            os._exit(0)
        os.dup2(channel.fileno(), 0)
        os.dup2(channel.fileno(), 1)
        sys.argv[:] = ["-c", *args]
        exec(script, {})

    async def start(self, command):
        self.command.send(command)
        self.stdout, self.stdin = await asyncio.open_unix_connection(sock=self.socket)
        return self

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    async def wait(self):
        self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self.stdin.close()
