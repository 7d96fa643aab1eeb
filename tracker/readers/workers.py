"""Shares work among processes, in batches, once there is enough of it.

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
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Self, TypeVar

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


class _Batch(NamedTuple):
    # Each item with its job, or with None.
    pairs: list[tuple[Any, Any]]
    jobs: list[Any]
    size: int

    @classmethod
    def of(cls, items: list[Any], jobs: Sequence[Any], size: int) -> Self:
        pairs = list(zip(items, jobs, strict=True))
        return cls(pairs, [job for job in jobs if job is not None], size)


class Workers:
    """Up to `most` other processes, which end with the `with` block."""

    def __init__(self, most: int = _MOST_WORKERS) -> None:
        self._size = most
        self._done_here = 0
        self._pool: Any = None
        self._started: Future[None] = Future()
        self._busy: list[Future[Any]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def map(
        self,
        work: Work[J, R],
        items: Iterable[T],
        size: Callable[[T], int],
        jobs: Callable[[list[T]], Sequence[J | None]],
    ) -> Iterator[tuple[T, R | None]]:
        """Yield each item in order, with what `work` makes of its job; None if it has no job.

        `jobs` gives the job of each item of a batch. `work` takes a batch of jobs, and must depend
        on nothing else. Both it and the jobs must pickle.
        """
        batches = (_Batch.of(own, jobs(own), total) for own, total in _by_size(items, size))
        waiting: deque[tuple[_Batch, Future[list[R]]]] = deque()
        while True:
            if (not waiting or self._may_look_ahead(waiting)) and (batch := next(batches, None)):
                waiting.append((batch, self._submit(work, batch)))
            elif waiting:
                batch, future = waiting.popleft()
                results = iter(work(batch.jobs) if future.exception() else future.result())
                for item, its_job in batch.pairs:
                    yield item, None if its_job is None else next(results)
            else:
                return

    def _may_look_ahead(self, waiting: deque[tuple[_Batch, Future[Any]]]) -> bool:
        held = sum(batch.size for batch, _ in waiting)
        is_full = len(waiting) > 2 * self._size and held >= _AHEAD * self._size * BATCH
        if is_full or not any(batch.jobs for batch, _ in waiting):
            return False
        # Sooner than wait for a worker, do the next batch here.
        return self._has_room() or not waiting[0][1].done()

    def _has_room(self) -> bool:
        if not self._started.done() or self._started.exception():
            return False
        self._busy = [future for future in self._busy if not future.done()]
        return len(self._busy) < 6 * self._size

    def _submit(self, work: Work[J, R], batch: _Batch) -> Future[list[R]]:
        """Hand a batch to a worker, or else do it now."""
        future: Future[list[R]] = Future()
        if not batch.jobs:
            future.set_result([])
            return future
        if self._has_room():
            try:
                self._busy.append(self._pool.submit(work, batch.jobs))
                return self._busy[-1]
            except RuntimeError:
                self._size = 0
        if self._done_here >= WORTH_IT * BATCH and self._size and not self._pool:
            self._start(work, batch.jobs[:1])
        self._done_here += batch.size
        future.set_result(work(batch.jobs))
        return future

    def _start(self, work: Work[J, R], sample: list[J]) -> None:
        import loky

        size, self._size = min(self._size, loky.cpu_count() - 1), 0
        if size:
            with suppress(OSError, RuntimeError), _no_ctrl_c():
                self._pool = loky.ProcessPoolExecutor(
                    size, initializer=_serve, initargs=[os.getpid()]
                )
                self._started = self._pool.submit(_warm_up, work, sample)
                self._size = size


def _by_size(items: Iterable[T], size: Callable[[T], int]) -> Iterator[tuple[list[T], int]]:
    """Yield the items in batches, each with its size."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + max(size(item), _LEAST_SIZE)) >= BATCH:
            yield batch, total
            batch, total = [], 0
    if batch:
        yield batch, total


@contextmanager
def _no_ctrl_c() -> Iterator[None]:
    """Block Ctrl-C. Workers inherit that, and so never print a traceback of their own."""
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


def _warm_up(work: Work[J, R], sample: list[J]) -> None:
    """Load the modules that the work needs, so that no real batch waits for them."""
    work(sample)
    gc.freeze()
