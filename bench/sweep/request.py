"""What the user asked for, before any file is read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Request:
    """Paths stay as they were typed, so that a stored request can be repeated in another clone."""

    overrides: list[str] = field(default_factory=list)  # key=value, in Hydra's grammar
    algorithms: list[str] = field(default_factory=list)
    networks: list[str] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)  # see TableSettings
    config_dir: str | None = None
    values: dict[str, Any] = field(default_factory=dict)  # keys given in Python

    @property
    def experiment(self) -> str:
        pairs = [override.partition("=") for override in self.overrides]
        named = [name.strip(" '\"") for key, _, name in pairs if key.lstrip("+") == "experiment"]
        return str(self.values.get("experiment") or ["paper", *named][-1])

    @property
    def conf(self) -> Path | None:
        return Path(self.config_dir) if self.config_dir else None

    def folder(self, out: str | Path | None) -> Path:
        return Path(out).expanduser() if out else Path("results", self.experiment)
