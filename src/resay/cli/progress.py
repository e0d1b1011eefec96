"""Progress on standard error: a bar on a terminal, and an occasional line elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

_SECONDS_BETWEEN_LINES = 30


class Advance(Protocol):
    def __call__(self, n: int = 1) -> None: ...


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield _in_lines(description, total)
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda n=1: bar.advance(task, n)


def _in_lines(description: str, total: int | None) -> Advance:
    started = shown = time.monotonic()
    done = 0

    def advance(n: int = 1) -> None:
        nonlocal done, shown
        done += n
        if done and (now := time.monotonic()) - shown >= _SECONDS_BETWEEN_LINES:
            shown, line = now, f"{description}: {done:,}"
            if total:
                left = round((now - started) * max(0, total - done) / done)
                line += f" of {total:,}, {timedelta(seconds=left)} left"
            print(line, file=sys.stderr)

    return advance
