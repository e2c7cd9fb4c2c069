"""The data models of a sweep: named ones, crossed with lists of settings."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import product
from typing import Any

from ..errors import InputError, unknown
from ..networks import DataModel
from .schema import Config

Settings = dict[str, Any]  # the fields of a DataModel, and `simulator` if there is one

PAPER_DATA, REAL_DATA = "paper", "real"  # the labels of the default model and of a real table
PAPER_SETTINGS = asdict(DataModel())
_JOINT = "; "  # in a label, before each setting that the key `data` has changed


def data_models(config: Config) -> dict[str, Settings]:
    """By label, with every setting checked and filled in."""
    axes = {key: _choices(key, config.data[key]) for key in sorted(config.data)}
    models: dict[str, Settings] = {}
    for name, settings in (config.data_models or {PAPER_DATA: {}}).items():
        if not isinstance(settings := settings or {}, Mapping):
            raise InputError(f"data_models.{name} must hold settings, such as {{noise: uniform}}.")
        base = _filled_in(settings)
        if name == PAPER_DATA and base != PAPER_SETTINGS:
            raise InputError("The label 'paper' is kept for the paper's data model.")
        for values in product(*axes.values()):
            model = _filled_in({**settings, **dict(zip(axes, values, strict=True))})
            changes = [
                f"{key}={_text(model.get(key))}" for key in axes if model.get(key) != base.get(key)
            ]
            label = _JOINT.join(
                changes if name == PAPER_DATA and changes else [str(name), *changes]
            )
            if label in models:
                raise InputError(f"The data model '{label}' is in the sweep more than once.")
            models[label] = model
    return models


def model_name(label: str) -> str:
    """The name under `data_models` that a label starts with."""
    return label.partition(_JOINT)[0]


def data_model(settings: Mapping[str, Any]) -> DataModel:
    return DataModel(**{key: value for key, value in settings.items() if key != "simulator"})


def _filled_in(settings: Mapping[str, Any]) -> Settings:
    for key in settings.keys() - {*PAPER_SETTINGS, "simulator"}:
        raise unknown("data setting", str(key), [*PAPER_SETTINGS, "simulator"])
    model = asdict(data_model(settings))
    if not (simulator := settings.get("simulator")):
        return model
    for key in model:
        if key != "weights" and model[key] != PAPER_SETTINGS[key]:
            raise InputError(f"{simulator} makes the data itself, so {key} would have no effect.")
    return model | {"simulator": str(simulator)}


def _choices(key: str, value: Any) -> list[Any]:
    if value == []:
        raise InputError(f"data.{key} is an empty list.")
    if not isinstance(value, list):
        return [value]
    is_range = isinstance(PAPER_SETTINGS.get(key), tuple) and isinstance(value[0], int | float)
    return [value] if is_range else value


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return "-".join(map(_text, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value).rpartition(":")[2]
