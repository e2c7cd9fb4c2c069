"""The tables that come with a reference graph. real/NOTICE has their origins and licences."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import NetworkError, suggestion

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .real_sources import Contents
    from .sample import Sample

_FOLDER = Path(__file__).with_name("real")


@dataclass(frozen=True)
class RealTable:
    """A table that others measured or simulated, with the graph that they give for it.

    `load_table` gives one. Sachs's tables ship with the package. Any other is downloaded when its
    values, graph or files are first used, and raises `NetworkError` if that fails.

    Attributes
    ----------
    name : str
    family : str
        Tables of one family come from one study, so they are not independent evidence.
    citation : str
    licence : str
    series : bool
        Whether the rows are in time order.
    cyclic : bool
        Whether the graph has cycles, if its lags are ignored.
    simulated : bool
        Whether the table comes from its authors' simulator, and not from measurements.

    Examples
    --------
    >>> table = load_table("fmri-5")
    >>> table.family, table.licence, table.series, table.cyclic
    ('fMRI', 'CC0 1.0', True, True)
    """

    name: str
    family: str
    citation: str
    licence: str
    series: bool = False
    cyclic: bool = False
    simulated: bool = False

    @property
    def credit(self) -> str:
        """The authors and the licence, to show wherever the table is used."""
        return f"Data: {self.citation}. Licence: {self.licence}."

    @property
    def file(self) -> Path:
        """The gzipped CSV file, which also has any column of text."""
        if self._ships:
            return _FOLDER / f"{self.name}.csv.gz"
        from .downloads import as_file

        return as_file(f"{self.name}.csv.gz", self._contents.frame.to_csv(index=False))

    @property
    def truth(self) -> Path:
        """The reference graph's edge list: `source`, `target` and, if it has lags, `lag`."""
        if self._ships:
            return _FOLDER / "sachs.truth.csv.gz"
        from .downloads import as_file

        edges = self._contents.edges
        linked = {name for edge in edges for name in edge[:2]}
        alone = [(name, "", "") for name in self.names if name not in linked]
        width = 3 if any(lag for _, _, lag in edges) else 2
        rows = [("source", "target", "lag"), *edges, *alone]
        text = "".join(",".join(map(str, row[:width])) + "\n" for row in rows)
        return as_file(f"{self.name}.truth.csv.gz", text)

    @property
    def sample(self) -> Sample:
        """The values and the graph with its lags; and any conditions, with what each one sets."""
        import numpy as np

        from .graph import Graph
        from .sample import Sample

        (frame, edges, targets), names = self._contents, self.names
        matrices = np.zeros((1 + max(lag for _, _, lag in edges), len(names), len(names)))
        for source, target, lag in edges:
            matrices[lag, names.index(target), names.index(source)] = 1
        sample = Sample(self.X, Graph.from_matrix(matrices), names)
        if "condition" not in frame:
            return sample
        groups, conditions = frame["condition"].factorize()
        if targets is None:
            return replace(sample, groups=groups)
        columns = {group: (names.index(targets[name]),) for group, name in enumerate(conditions)}
        return replace(sample, groups=groups, targets=columns)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The p columns that are nodes of the graph."""
        return tuple(name for name in self._contents.frame.columns if name != "condition")

    @property
    def X(self) -> NDArray[np.float64]:
        """The n × p values."""
        return self._contents.frame[list(self.names)].to_numpy(float).copy(order="C")

    @property
    def adjacency_matrix(self) -> NDArray[np.float64]:
        """p × p, with 1 at [i, j] where the graph has j → i within a row."""
        return self.sample.adjacency_matrix

    @property
    def _ships(self) -> bool:
        return self.family == "Sachs"

    @cached_property
    def _contents(self) -> Contents:
        from .real_sources import READERS, shipped

        if self._ships:
            return shipped(self.file, self.truth)
        return READERS[self.family](self.name.rpartition("-")[2])


def _numbered(table: RealTable, numbers: Iterable[int]) -> list[RealTable]:
    return [replace(table, name=f"{table.name}-{number}") for number in numbers]


_SACHS = "Sachs, Perez, Pe'er, Lauffenburger and Nolan (2005), Science 308, 523-529; "
_SACHS_LICENCE = "MIT for this copy, and CC BY-SA 3.0 for the graph"
_TUNNEL = (
    "Gamella, Peters and Bühlmann (2025), Causal Chambers, Nature Machine Intelligence; only 20 "
    "variables are kept"
)
_PETSHOP = (
    "Hardt and others (2024), The PetShop Dataset, CLeaR; only 29 services and their complete "
    "rows are kept"
)
_FMRI = "simulated by Sanchez-Romero and others (2019), Network Neuroscience 3(2), 274"
_GRANDAG = "simulated by Lachapelle and others (2020), ICLR"
_SYNTREN = _GRANDAG + ", with SynTReN (Van den Bulcke and others, 2006)"
_TCDF = ", as prepared by Nauta, Bucur and Seifert (2019)"
_FINANCE = RealTable(
    "finance",
    "FinanceCPT",
    "simulated by Kleinberg (2013), Causality, Probability, and Time" + _TCDF,
    "CC BY-NC 3.0, which forbids commercial use",
    series=True,
    simulated=True,
)
_NETSIM = RealTable(
    "netsim",
    "NetSim",
    "simulated by Smith and others (2011), NeuroImage 54(2), 875" + _TCDF,
    "GPL 3 for this copy",
    series=True,
    simulated=True,
)
_TABLES = (
    RealTable("sachs", "Sachs", _SACHS + "the 853 observational rows", _SACHS_LICENCE),
    RealTable("sachs-pooled", "Sachs", _SACHS + "all nine conditions", _SACHS_LICENCE),
    RealTable("light-tunnel", "Light tunnel", _TUNNEL, "CC BY 4.0"),
    RealTable("light-tunnel-interventions", "Light tunnel", _TUNNEL, "CC BY 4.0"),
    RealTable("petshop", "PetShop", _PETSHOP, "CC BY 4.0", series=True),
    *_numbered(
        RealTable("fmri", "fMRI", _FMRI, "CC0 1.0", series=True, cyclic=True, simulated=True),
        (4, 5, 7),
    ),
    *_numbered(RealTable("syntren", "SynTReN", _SYNTREN, "MIT", simulated=True), (1, 2, 3)),
    replace(_FINANCE, name="finance-20"),
    replace(_FINANCE, name="finance-40", cyclic=True),
    *_numbered(_NETSIM, (1, 2, 3, 4)),
    *_numbered(RealTable("grandag", "GraN-DAG", _GRANDAG, "MIT", simulated=True), range(1, 51)),
)
TABLES = tuple(table.name for table in _TABLES)


def load_table(name: str) -> RealTable:
    """Get one of the real tables. This downloads nothing yet.

    Parameters
    ----------
    name : str
        One of `TABLES`. Here `sachs` is the table; for `load` it is the network.

    Returns
    -------
    RealTable
        With `X` (n × p), `adjacency_matrix` (p × p, `[i, j]` is j → i) and `names`.

    Examples
    --------
    >>> table = load_table("sachs")
    >>> table.X.shape, int(table.adjacency_matrix.sum())
    ((853, 11), 17)
    """
    if name.lower() not in TABLES:
        raise NetworkError(f"Unknown table '{name}'. {suggestion(name, TABLES)}")
    return replace(_TABLES[TABLES.index(name.lower())])  # a copy, which keeps what it reads
