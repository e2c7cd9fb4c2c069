"""The published experiments treat their methods alike."""

import inspect
from pkgutil import resolve_name

import pytest

from bench.config.method_settings import Catalogue
from bench.config.request import Request, compose_config

EXPERIMENTS = [
    "field",
    "dense",
    "series",
    "hidden",
    "robustness",
    "real",
    "scaling",
    "ablation",
    "readings",
    "extended",
]


def settings_of(experiment):
    config = compose_config(Request([f"experiment={experiment}"]))
    catalogue = Catalogue(inline=config.methods)
    return config, {name: catalogue.settings(name) for name in config.algorithms}


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_every_method_has_ten_repetitions_and_data_that_exists(experiment):
    config, methods = settings_of(experiment)
    for settings in methods.values():
        assert (settings.repetitions or config.repetitions) >= 10
        assert {*(settings.only_data or ())} <= config.data_models.keys()


@pytest.mark.parametrize("experiment", ["field", "dense"])
def test_every_rival_is_also_tuned_on_a_grid_that_starts_with_its_default(experiment):
    methods = settings_of(experiment)[1]
    for name in methods.keys() - {"annealed", "random", "empty"}:
        if not name.endswith("_tuned"):
            plain, tuned = methods[name], methods[f"{name}_tuned"]
            assert (tuned.base, tuned.tune, tuned.max_nodes) == (name, True, plain.max_nodes)
            parameters = inspect.signature(resolve_name(plain.target)).parameters
            for key, values in tuned.grid.items():
                assert values[0] == plain.params.get(key, parameters[key].default)
