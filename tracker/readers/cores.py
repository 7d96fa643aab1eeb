"""Work on all cores: `in_order` does it in batches, which other processes take once there are many.

This process does whatever the others are not ready for, or fail at, so they change no result and no
message. They are started by loky, which does not run a script's main module again.
"""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
J = TypeVar("J")
R = TypeVar("R")
Work = Callable[[list[J]], list[R]]

# Characters of text that go to a worker at once: about a hundred hands.
BATCH = 100_000
# What an item counts for at least, so that a batch of empty ones has an end too.
_LEAST_SIZE = 200
# With fewer batches than this, the work would be done before a worker is ready.
WORTH_IT = 2
# Rows are written in bursts. With this many batches in hand for it, no worker waits for that.
_AHEAD = 12
# This process must store all that is read, so more workers would only wait.
_MOST_WORKERS = 3

_workers: ContextVar["_Workers | None"] = ContextVar("workers", default=None)


@contextmanager
def all_cores() -> Iterator[None]:
    """Within this, `in_order` may start workers. They end with it."""
    token = _workers.set(workers := _Workers())
    try:
        yield
    finally:
        _workers.reset(token)
        workers.close()


def in_order(
    work: Work[J, R],
    items: Iterable[T],
    size: Callable[[T], int],
    job: Callable[[T], J | None],
    is_slow: Callable[[J], bool] = lambda _: True,
) -> Iterator[tuple[T, R | None]]:
    """Each item with what `work` makes of its `job`, or with None if it has none.

    `work` must depend on nothing but the jobs, and both must be fit to pickle. It is given many at
    once, since a step runs quicker when it is taken for all of them in turn. A batch goes to a
    worker only if a job in it `is_slow`.
    """
    batches = _batches(items, size, job)
    workers = _workers.get()
    done = (
        _shared(work, batches, workers, is_slow)
        if workers
        else ((b, work(b.jobs)) for b in batches)
    )
    for batch, results in done:
        rest = iter(results)
        for item, its in batch.paired:
            yield item, None if its is None else next(rest)


class _Batch(NamedTuple):
    paired: list[tuple[Any, Any]]
    jobs: list[Any]
    size: int


def _batches(
    items: Iterable[T], size: Callable[[T], int], job: Callable[[T], Any]
) -> Iterator[_Batch]:
    paired, jobs, total = [], [], 0
    for item in items:
        paired.append((item, its := job(item)))
        if its is not None:
            jobs.append(its)
        if (total := total + max(size(item), _LEAST_SIZE)) >= BATCH:
            yield _Batch(paired, jobs, total)
            paired, jobs, total = [], [], 0
    if paired:
        yield _Batch(paired, jobs, total)


def _shared(
    work: Work[J, R], batches: Iterator[_Batch], workers: "_Workers", is_slow: Callable[[J], bool]
) -> Iterator[tuple[_Batch, list[R]]]:
    waiting: deque[tuple[_Batch, Future[list[R]]]] = deque()

    def may_look_ahead() -> bool:
        ahead = [batch for batch, _ in waiting]
        if not any(each.jobs for each in ahead) or workers.have_enough([b.size for b in ahead]):
            return False
        # Sooner than wait for a worker, do the next batch here.
        return workers.have_room() or not waiting[0][1].done()

    while True:
        if (not waiting or may_look_ahead()) and (batch := next(batches, None)):
            do = workers.take if any(map(is_slow, batch.jobs)) else _here
            waiting.append((batch, do(work, batch)))
        elif waiting:
            batch, future = waiting.popleft()
            yield batch, _alone(work, batch.jobs) if future.exception() else future.result()
        else:
            return


def _here(work: Work[J, R], batch: _Batch) -> "Future[list[R]]":
    future: Future[list[R]] = Future()
    future.set_result(_alone(work, batch.jobs))
    return future


def _alone(work: Work[J, R], jobs: list[J]) -> list[R]:
    # The blocks of a short file are not worth sharing out in their turn.
    token = _workers.set(None)
    try:
        return work(jobs)
    finally:
        _workers.reset(token)


class _Workers:
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.size = min((cores or 1) - 1, _MOST_WORKERS)
        self._done_here = 0
        self._pool: Any = None
        self._started: Future[None] = Future()
        self._busy: list[Future[Any]] = []

    def take(self, work: Work[J, R], batch: _Batch) -> "Future[list[R]]":
        """Hand a batch to a worker, or else do it now."""
        if self.have_room():
            try:
                self._busy.append(self._pool.submit(work, batch.jobs))
                return self._busy[-1]
            except RuntimeError:
                self.size = 0
        if self._done_here >= WORTH_IT * BATCH:
            self.start()
        self._done_here += batch.size
        return _here(work, batch)

    def have_enough(self, sizes: list[int]) -> bool:
        """Whether batches of these sizes are all that should be held."""
        return len(sizes) > 2 * self.size and sum(sizes) >= _AHEAD * self.size * BATCH

    def have_room(self) -> bool:
        if not self.size or not self._started.done() or self._started.exception():
            return False
        self._busy = [each for each in self._busy if not each.done()]
        return len(self._busy) < 6 * self.size

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def start(self) -> None:
        if self._pool or not self.size:
            return
        from loky import ProcessPoolExecutor

        try:
            self._pool = ProcessPoolExecutor(self.size, initializer=_serve, initargs=[os.getpid()])
            with _no_ctrl_c():
                self._started = self._pool.submit(_warm_up)
        except (OSError, RuntimeError):
            self.size = 0


@contextmanager
def _no_ctrl_c() -> Iterator[None]:
    """Workers inherit this, and so never print a traceback of their own."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # It would else be started with the first worker, and let Ctrl-C through again.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    gc.set_threshold(500_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()


def _warm_up() -> None:
    import_module("tracker.readers.ahead")
    import_module("tracker.readers.rooms.driver")
    # loky looks for garbage every second, and need not look through the modules.
    gc.freeze()
