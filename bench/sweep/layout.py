"""Which stored fits make up one sweep, and under which names. Stored as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ..records import DataKey, MethodInfo


@dataclass(frozen=True)
class Cell:
    """All repetitions of one network, data model and sample size."""

    network: str
    data: str
    n: int
    key: str
    repetitions: dict[str, int]  # by method


@dataclass(frozen=True)
class Layout:
    config: dict[str, Any]
    versions: dict[str, str]
    request: dict[str, Any]
    methods: dict[str, MethodInfo]
    method_keys: dict[str, str]
    cells: list[Cell]

    def data_sets(self) -> Iterator[tuple[DataKey, str, list[str]]]:
        """Each data set's name, the key of its cell, and the methods that are fitted to it."""
        for cell in self.cells:
            for repetition in range(max(cell.repetitions.values(), default=0)):
                names = [name for name, count in cell.repetitions.items() if repetition < count]
                yield DataKey(cell.network, cell.data, cell.n, repetition), cell.key, names

    @property
    def size(self) -> int:
        return sum(sum(cell.repetitions.values()) for cell in self.cells)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Layout":
        values = json.loads(text)
        values["methods"] = {name: MethodInfo(**info) for name, info in values["methods"].items()}
        values["cells"] = [Cell(**cell) for cell in values["cells"]]
        return cls(**values)
