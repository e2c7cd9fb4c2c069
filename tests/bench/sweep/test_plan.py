import re
from collections import Counter

import pytest

from bench.config.method_settings import Catalogue
from bench.config.request import Request
from bench.methods.method import resolve_method
from bench.networks import PAPER_NETWORKS
from bench.sweep.plan import make_plan, plan_data

SMALL = ["networks=[asia]", "sample_sizes=[50]", "repetitions=2", "algorithms=[s2]"]


def plan(*overrides, **fields):
    return make_plan(Request([*SMALL, *overrides], **fields))


def test_the_default_is_the_papers_1920_fits():
    made = make_plan(Request())
    assert len(made.planned()) == 1920
    assert made.header().config["networks"] == list(PAPER_NETWORKS)
    assert list(made.methods) == ["s2", "ica", "pairwise", "etpia"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("repetitons=3", "Did you mean 'repetitions'"),
        ("+repetitons=3", "Did you mean 'repetitions'"),
        ("networks=[alram]", "Did you mean 'alarm'"),
        ("algorithms=[pairwse]", "Did you mean 'pairwise'"),
        ("experiment=papr", "Did you mean 'paper'"),
        ("data.nose=uniform", "Did you mean 'noise'"),
        ("data.noise=[laplace,unifrom]", "Did you mean 'uniform'"),
        ("methods.s2.params.alpah=0.1", "Did you mean 'alpha'"),
        ("methods.s2.parms.alpha=0.1", "Did you mean 'params'"),
        ("methods.s3.params.alpha=0.1", "The choices are annealed, "),
        ("methods.ica.params.max_iter=5", "does not list 'ica'"),
        ("methods.s2.max_nodes=3", "nothing to fit"),
        ("methods.s2={requires:{module:not_there,extra:rivals}}", "pip install '.[rivals]'"),
        ("networks=[]", "networks is empty"),
        ("algorithms=[]", "algorithms is empty"),
        ("sample_sizes=[]", "sample_sizes is empty"),
        ("data.noise=[]", "empty list"),
        ("sample_sizes=[50,50]", "more than once"),
        ("networks=[asia,ASIA]", "called 'asia'"),
        ("sample_sizes=[1]", "at least 3"),
        ("sample_sizes=[100000000000]", "limit"),
        ("repetitions=1000000000", "limit"),
        ("repetitions=0", "at least 1"),
        ("repetitions=2.5", "Bad value for repetitions"),
        ("repetitions=1,2", "one value"),
        ("sample_sizes=range(3,9)", "one [list]"),
        ("methods.s2.told=edge_count", "takes no 'edge_count'"),
        ("jobs=0", "at least 1"),
        ("timeout=-1", "positive"),
        ("timeout=nan", "positive"),
        ("networks=[données(1).csv]", "--network"),
        ("alarm", "not key=value"),
        ("methods.s2.params.alpha=0.1,0.2", "methods.s2.grid.alpha=[…]"),
        ("methods.s2.grid.alpha=0.1", "must list values"),
        ("methods.s2.grid.alpha=[0.1,0.1]", "more than once"),
        ("methods.s2.grid.alpah=[0.1,0.2]", "Did you mean 'alpha'"),
        ("methods.s2.grid.alpha=[0.1,7]", "alpha must lie"),
        ("methods.s2.tune=true", "needs a grid"),
        ("methods.s2={base:ica,target:'mine.py:f'}", "not both"),
        ("data.weights=given", "asia (weights=given)"),
        ("data={simulator:'s.py:f',noise:uniform}", "noise would have no effect"),
        ("tables=[light-tunel]", "Did you mean 'light-tunnel'"),
        ("networks.x=1", "networks"),
    ],
)
def test_bad_input_names_its_cause(override, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        plan(override)


def test_data_settings_are_crossed():
    overrides = ["data.noise=[laplace,uniform]", "data.weights=[[0.5,1],[0.1,1]]"]
    models = plan_data(Request([*SMALL, *overrides])).models
    labels = ["paper", "weights=0.1-1", "noise=uniform", "noise=uniform; weights=0.1-1"]
    assert list(models) == labels
    assert (models[labels[3]]["noise"], models[labels[3]]["weights"]) == ("uniform", (0.1, 1))


def test_an_experiment_names_models_and_settings_and_limits_methods(project):
    project.write(
        "conf/experiment/study.yaml",
        """
        defaults: [extended, _self_]
        networks: [asia, child]
        sample_sizes: [50]
        repetitions: 3
        algorithms: [s2, strict]
        data_models: {paper: {}, weak weights: {weights: [0.1, 1]}}
        methods:
          strict: {base: s2, params: {alpha: 1e-3}, repetitions: 1, max_nodes: 10}
        """,
    )
    made = make_plan(Request(["experiment=study"], config_dir="conf"))
    assert made.methods["strict"].settings.params == {"alpha": 0.001}
    assert made.methods["strict"].label == "strict"
    assert Counter((*fit.key[:2], fit.algorithm) for fit in made.planned()) == {
        (network, data, name): count
        for data in ("paper", "weak weights")
        for network, name, count in [("asia", "s2", 3), ("asia", "strict", 1), ("child", "s2", 3)]
    }


def test_a_method_is_marked_where_it_does_not_apply(project):
    scores = project.sweep(
        networks=["asia", "child"],
        sample_sizes=[20],
        data={"noise": ["laplace", "uniform"]},
        methods={"by_variance": {"needs_more_rows": True, "only_data": ["paper"]}},
    )
    fitted = scores[scores["status"] == "ok"]
    assert set(zip(fitted["network"], fitted["data"], strict=True)) == {("asia", "paper")}
    assert scores["status"].value_counts().to_dict() == {"inapplicable": 6, "ok": 2}
    assert len(project.calls()) == 2


def test_a_users_file_named_like_a_built_in_one_is_used(project):
    project.write("conf/experiment/paper.yaml", "seed: 7")
    project.write("conf/algorithm/s2.yaml", "params: {alpha: 0.2}")
    project.write("conf/config.yaml", "belongs: to another program")
    made = plan(config_dir="conf")
    assert made.config.seed == 7
    assert made.methods["s2"].settings.params == {"alpha": 0.2}
    assert plan("methods.s2.params.alpha=0.3", config_dir="conf").methods["s2"].settings.params == {
        "alpha": 0.3
    }


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("conf/s2.yaml", "params: {alpha: 0.2}", "move it to"),
        ("conf/algorithm/s2.yml", "params: {alpha: 0.2}", "move it to"),
        ("conf/algorithm/s2.yaml", "params: {alpha", "Cannot read"),
        ("conf/algorithm/s2.yaml", "params: [1]", "params"),
        ("conf/algorithm/s2.yaml", "direction: row_to_colum", "row_to_column"),
        ("conf/experiment/paper.yaml", "seeds: 1", "Did you mean 'seed'"),
        ("conf/experiment/paper.yaml", "seed: [5]", "Bad value for seed"),
        ("conf/experiment/paper.yaml", "data: &itself [*itself]", "past the limit"),
        ("conf/experiment/paper.yaml", "- seed", "key: value"),
    ],
)
def test_a_config_file_is_never_silently_ignored(project, file, text, message):
    project.write(file, text)
    with pytest.raises(ValueError, match=message):
        plan(config_dir="conf")


def test_a_config_folder_may_start_from_the_home_folder(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.folder))
    project.write("conf/algorithm/own.yaml", "target: mine.py:by_variance\nlabel: Own")
    assert Catalogue(Request(config_dir="~/conf").conf).settings("own").label == "Own"
    assert resolve_method("own", "~/conf").label == "Own"
