"""From a method's name to its settings, through every place that may define or adjust it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from .conf_files import Undefined, conf_files, find_file, find_target, read_yaml, unknown_name
from .schema import MethodSettings, checked


@dataclass
class Catalogue:
    """Later layers win: built-in file, command-line target, the user's file, `inline` settings.

    A layer with a `target`, a `command` or a `base` starts afresh; any other adjusts the layers
    before it.
    """

    config_dir: Path | None = None
    inline: Mapping[str, Any] = field(default_factory=dict)
    objects: Mapping[str, Any] = field(default_factory=dict)  # passed in Python, by name
    near: Path | None = None  # see find_file
    targets: dict[str, str] = field(default_factory=dict)
    consulted: set[str] = field(default_factory=set)

    def add(self, name_or_target: str) -> str:
        """The name under which a method is listed: `Name` for `file.py:Name`."""
        if ":" not in name_or_target:
            if name_or_target.endswith(".py"):
                raise InputError(f"Say which class or function to use: {name_or_target}:Name.")
            return name_or_target
        name = name_or_target.rpartition(":")[2]
        if self.targets.setdefault(name, name_or_target) != name_or_target:
            raise InputError(
                f"{self.targets[name]} and {name_or_target} would both be listed as '{name}'. "
                "Rename one, or give each a YAML file in --config-dir."
            )
        return name

    def as_written(self, name: str) -> MethodSettings:
        return checked(MethodSettings, self._values(name, ()), f"Method '{name}'")

    def settings(self, name: str) -> MethodSettings:
        """Of a method that is to run, with the paths in them leading from the working folder."""
        settings = self.as_written(name)
        if settings.tune and not settings.grid:
            raise InputError(f"Method '{name}': tune needs a grid, such as {{alpha: [0.01, 0.1]}}.")
        if settings.command:
            settings.command = [find_file(word, self.near) for word in settings.command]
        elif target := settings.target:
            place, _, passed = target.partition(":")
            if place == "python" and passed not in self.objects:
                raise Undefined(
                    f"'{passed}' was a Python object, which a stored run cannot hold. "
                    f"Put it in a file, and add methods.{name}.target=FILE.py:Name."
                )
            beside_its_yaml = self.config_dir and self.config_dir / "algorithm"
            settings.target = find_target(find_target(target, beside_its_yaml), self.near)
        return settings

    def is_users(self, name: str) -> bool:
        """Whether the user's code or config folder has a say in this method."""
        return name in self.objects or name in self.targets or bool(self._users_files(name))

    def _values(self, name: str, derived: tuple[str, ...]) -> dict[str, Any]:
        if name in derived:
            raise InputError(f"Methods are based on each other: {' → '.join([*derived, name])}.")
        self.consulted.add(name)
        values: dict[str, Any] = {}
        for where, layer in self._layers(name):
            checked(MethodSettings, layer, where)
            if layer.get("target") and layer.get("command"):
                raise InputError(f"{where}: give a target or a command, not both.")
            if _code(layer):
                self._refuse_another_base(layer, name, where)
                values = {}
            elif layer.get("base") not in (None, name):
                values = self._values(layer["base"], (*derived, name)) | {"label": None}
            values = _adjusted(values, layer)
        if _code(values):
            return values
        if values and conf_files("algorithm", name, self.config_dir):
            raise InputError(f"{where} needs a target, such as 'target: mine.py:Name', or a base.")
        defined = tuple(other for other in self.inline if other != name)
        raise unknown_name("algorithm", name, self.config_dir, defined)

    def _refuse_another_base(self, layer: Mapping[str, Any], name: str, where: str) -> None:
        """A run's config.yaml spells each method out, and still says which it came from."""
        if (base := layer.get("base")) not in (None, name) and base not in self.inline:
            for _, definition in self._layers(base)[-1:]:
                if _code(definition) not in (None, _code(layer)):
                    raise InputError(f"{where}: give a target or a base, not both.")

    def _layers(self, name: str) -> list[tuple[str, Any]]:
        files = conf_files("algorithm", name, self.config_dir)
        layers: list[tuple[str, Any]] = [(str(file), read_yaml(file)) for file in files]
        if target := f"python:{name}" if name in self.objects else self.targets.get(name):
            layers = [(target, {"target": target})]
            for file in self._users_files(name):
                layers.append((str(file), layer := read_yaml(file)))
                if layer.get("base") or _code(layer) not in (None, target):
                    raise InputError(f"{target} and {file} both define '{name}'. Rename one.")
        if name in self.inline:
            layers.append((f"methods.{name}", self.inline[name]))
        return layers

    def _users_files(self, name: str) -> list[Path]:
        files = conf_files("algorithm", name, self.config_dir)
        return [file for file in files if file.parent.parent == self.config_dir]


def runs_users_code(settings: Mapping[str, Any]) -> bool:
    """Of a method as a stored config spells it out."""
    return not str(_code(settings) or "bench.").startswith(("bench.", "lingam:"))


def _code(values: Mapping[str, Any]) -> Any:
    return values.get("target") or values.get("command")


def _adjusted(values: dict[str, Any], layer: Mapping[str, Any]) -> dict[str, Any]:
    """A parameter that a layer fixes leaves the grid of the layers before it."""
    params = layer.get("params", {})
    grid = {key: tried for key, tried in values.get("grid", {}).items() if key not in params}
    merged = {"params": values.get("params", {}) | params, "grid": grid | layer.get("grid", {})}
    return {**values, **layer, **merged}
