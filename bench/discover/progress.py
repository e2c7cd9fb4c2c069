"""Showing how far `discover` has come."""

from collections.abc import Iterable
from threading import Event, Thread
from typing import Self, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

_TICK = 1.0  # seconds


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # its thread would outlive the call, after which nothing could fork


class Steps:
    """A line with the step and a clock. A step that can count its work adds a bar below it.

    The steps differ too much in length for a share of the whole to mean anything.
    """

    def __init__(self, count: int, shown: bool) -> None:
        self.shown, self._count = shown, count
        self._done, self._clock = Event(), Thread(target=self._tick)

    def __enter__(self) -> Self:
        self._line = _Bar(
            total=self._count,
            bar_format="{desc} [{elapsed}]{bar}",
            ascii="  ",  # a blank bar, which wipes what another left on the line
            dynamic_ncols=True,
            leave=False,
            disable=not self.shown,
        )
        if self.shown:
            self._clock.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self.shown:
            self._clock.join()
        self._line.close()

    def begin(self, work: str) -> None:
        self._line.n += 1
        self._line.set_description_str(f"Step {self._line.n} of {self._count}: {work}")

    def counted(self, fits: Iterable[Item], label: str, total: int) -> Iterable[Item]:
        # Workers finish in bursts, so only the mean rate says how long the rest will take.
        return _Bar(fits, label, total, False, unit="fit", smoothing=0, disable=not self.shown)

    def _tick(self) -> None:
        while not self._done.wait(_TICK):
            self._line.refresh()
