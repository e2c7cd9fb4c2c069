"""Other papers' protocols: the parts of a sweep that each one has, and the numbers they printed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError, unknown
from .data_models import model_name
from .schema import checked

AVERAGES = ("mean", "median")


@dataclass
class Published:
    method: str
    network: str
    n: int
    scores: dict[str, str]  # as text, so that a range or a last zero stays as it was printed
    source: str
    algorithm: str | None = None  # the one of ours to compare it with

    def __post_init__(self) -> None:
        if not self.source.strip():
            raise InputError("A published number needs its source.")


@dataclass
class Protocol:
    networks: list[str]
    data: str
    sample_sizes: list[int]
    algorithms: list[str]
    scores: list[str] = field(default_factory=lambda: ["f1"])
    average: str = "mean"
    note: str = ""
    published: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.average not in AVERAGES:
            raise unknown("average", self.average, AVERAGES)
        self.published = [checked(Published, entry, "published") for entry in self.published]
        for entry in self.published:
            for what, given, own in (
                ("network", [entry.network], self.networks),
                ("sample size", [entry.n], self.sample_sizes),
                ("score", entry.scores, self.scores),
                ("method", filter(None, [entry.algorithm]), self.algorithms),
            ):
                for value in {*given} - {*own}:
                    raise InputError(f"{entry.method} has the {what} {value}, which is not listed.")


class Protocols:
    def __init__(self, values: object = None) -> None:
        if not isinstance(values := values or {}, Mapping):
            raise InputError("protocols must hold each protocol under its name.")
        self.named = {
            str(name): checked(Protocol, own, f"protocols.{name}") for name, own in values.items()
        }
        self._parts: dict[str, tuple[list[Any], ...]] = {
            name: (own.networks, [own.data], own.sample_sizes, own.algorithms)
            for name, own in self.named.items()
        }
        self._listed = [
            {value for part in parts for value in part}
            for parts in zip(*self._parts.values(), strict=True)
        ]

    def listed(self, key: str) -> list[Any]:
        """All that the protocols have under one of `LISTS`."""
        return list(dict.fromkeys(x for own in self.named.values() for x in getattr(own, key)))

    def having(self, network: str, data: str, n: int, algorithm: str | None = None) -> list[str]:
        """The names of those with this setting. What none of them lists belongs to them all."""
        values = network, model_name(data), n, algorithm
        return [
            name
            for name, parts in self._parts.items()
            if all(
                value in part or value not in listed
                for value, part, listed in zip(values, parts, self._listed, strict=True)
            )
        ]

    def allow(self, network: str, data: str, n: int, algorithm: str | None = None) -> bool:
        return not self.named or bool(self.having(network, data, n, algorithm))
