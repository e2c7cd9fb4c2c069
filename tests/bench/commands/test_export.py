import numpy as np
import pandas as pd
import pytest

from bench.config.request import Request
from bench.networks import load
from bench.sweep.plan import plan_data


def test_exported_data_is_what_methods_get(project):
    project.write("net.csv", "source,target\na,b\nb,c\nalone,\n")
    project.write(
        "spy.py", "import numpy\ndef f(X):\n    numpy.save('X', X)\n    return 0 * X.T @ X"
    )
    project.sweep(networks=["net.csv"], algorithms=["spy.py:f"], repetitions=1)
    keys = ["networks=[]", "sample_sizes=50", "repetitions=2", "data.noise=[laplace,uniform]"]
    assert project.command("export", "--out", "data", "--network", "net.csv", *keys)[0] == 0

    index = pd.read_csv("data/index.csv")
    assert index["data"].tolist() == ["paper", "paper", "noise=uniform", "noise=uniform"]
    table = pd.read_csv(f"data/{index['data_file'][0]}")
    np.testing.assert_allclose(table, np.load("X.npy"), rtol=1e-12)
    truth = load(f"data/{index['truth_file'][0]}")
    assert set(truth) == set(table.columns) == {"a", "b", "c", "alone"}
    assert set(truth.edges) == {("a", "b"), ("b", "c")}


def by_name(sample):
    names, truth = sample.names, sample.truth.without_own_past()
    targets = sample.targets and {g: [names[i] for i in part] for g, part in sample.targets.items()}
    edges = {(names[a], names[b], lag) for a, b, lag, _ in truth.edges.tolist()}
    pairs = {frozenset((names[a], names[b])) for a, b in truth.confounded}
    values = np.round(sample.X[:, np.argsort(names)], 9).tolist()
    return edges, pairs, targets, sorted(zip(values, sample.groups.tolist(), strict=True))


@pytest.mark.parametrize(
    "world", [["data.lagged=0.5", "data.units=3"], ["data.interventions=2", "data.feedback=0.2"]]
)
def test_an_exported_world_comes_back_as_a_table(project, world):
    keys = ["sample_sizes=60", "repetitions=1"]
    drawn = [*keys, "networks=[asia]", "data.confounders=0.25", *world]
    assert project.command("export", "--out", "data", *drawn)[0] == 0
    files = pd.read_csv("data/index.csv").filter(like="_file").iloc[0]
    table = {
        key.removesuffix("_file").replace("data", "file"): f"data/{f}" for key, f in files.items()
    }
    requests = Request(drawn), Request([*keys, "networks=[]"], tables=[table])
    made, read = (plan.draw(plan.data_keys()[0]).sample for plan in map(plan_data, requests))
    assert made.truth.confounded
    assert by_name(read) == by_name(made)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"groups": ""}, "header that names 'group'"),
        ({"groups": "group\n1\n"}, "has 1 rows, but its table has 30"),
        ({"targets": "group,target\n"}, "needs a file of groups"),
        ({"groups": "group" + "\nx" * 30, "targets": "group;target\nx;z"}, "column in targets"),
    ],
)
def test_groups_that_do_not_fit_their_table_are_refused(project, files, message):
    rows = "".join(f"{i * i % 11},{i**3 % 13}\n" for i in range(30))
    for name, text in (
        files := files | {"file": f"a,b\n{rows}", "truth": "from,to\na,b\n"}
    ).items():
        project.write(f"{name}.csv", text)
    table = {name: f"{name}.csv" for name in files}
    with pytest.raises(ValueError, match=message):
        plan_data(Request(["networks=[]", "sample_sizes=20"], tables=[table]))
