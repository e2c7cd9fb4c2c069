"""Has a method's F1 moved from a baseline, on the same data sets?"""

from collections.abc import Iterator, Mapping

import pandas as pd

from .baselines import FIT

_ROUNDING = 1e-4  # of scores that were read from CSV


def compare(
    baseline: pd.DataFrame, scores: pd.DataFrame, tolerances: Mapping[str, float]
) -> tuple[str, list[str]]:
    """A table of each method's F1 then and now, and a line for each fault."""
    paired = scores.merge(baseline[[*FIT, "status", "f1"]], on=FIT, suffixes=("", "_then"))
    paired["failed"] = paired["status"] != "ok"
    paired["newly_failed"] = paired["failed"] & (paired["status_then"] == "ok")
    faults = [
        fault
        for name, tolerance in tolerances.items()
        for fault in _faults(name, paired[paired["algorithm"] == name], tolerance)
    ]
    summary = paired.groupby("algorithm", sort=False, as_index=False).agg(
        fits=("f1", "size"), failed=("failed", "sum"), then=("f1_then", "mean"), now=("f1", "mean")
    )
    header = ["method", "fits", "failed", "baseline F1", "F1 now"]
    return summary.to_string(index=False, header=header, float_format="{:.3f}".format), faults


def _faults(name: str, fits: pd.DataFrame, tolerance: float) -> Iterator[str]:
    cells = fits.groupby(["network", "data", "n"], sort=False)
    places = {}
    for (network, data, n), cell in cells:
        place = f"{network}{'' if data == 'paper' else f' ({data})'}, n = {n}"
        places[place] = abs(cell["f1"].mean() - cell["f1_then"].mean())
        if count := cell["newly_failed"].sum():
            cause = cell.loc[cell["newly_failed"], "error"].iloc[0]
            yield f"{name} on {place}: {count} of {len(cell)} fits now fail ({cause})"
        elif move := _move(cell, tolerance):
            yield f"{name} on {place}: {move}"
    # Rounding moves cells at random and so averages out; a small loss everywhere does not.
    if len(places) > 1 and (move := _move(fits, tolerance / len(places) ** 0.5)):
        yield f"{name} overall: {move}; most on {max(places, key=places.__getitem__)}"


def _move(fits: pd.DataFrame, limit: float) -> str | None:
    then, now = fits["f1_then"].mean(), fits["f1"].mean()
    if abs(now - then) <= limit + _ROUNDING:
        return None
    direction = "fell" if now < then else "rose"
    return f"F1 {direction} from {then:.3f} to {now:.3f}, more than the tolerance of {limit:.3f}"
