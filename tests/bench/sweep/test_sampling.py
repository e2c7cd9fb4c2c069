import numpy as np
import pandas as pd
import pytest

import bench
from bench.config.request import Request
from bench.networks import Graph, Sample, load, load_table
from bench.store.records import DataKey
from bench.sweep.plan import plan_data

SAMPLER = plan_data(Request(["networks=[asia,er-12-3]"]))
SIMULATOR = """
import numpy as np

def chain(truth, n, rng):
    noise = np.random.uniform(-1, 1, (n, len(truth)))
    return noise @ np.linalg.inv(np.eye(len(truth)) - truth).T, truth
"""


def arcs(network, n, repetition):
    _, matrix, names = SAMPLER.draw(DataKey(network, "paper", n, repetition)).sample
    return {(names[j], names[i]) for i, j in zip(*np.nonzero(matrix), strict=True)}


def test_each_repetition_has_new_weights_and_columns():
    first, second = (SAMPLER.draw(DataKey("asia", "paper", 50, r)).sample for r in (0, 1))
    assert first.names != second.names
    assert set(first.adjacency_matrix.flat) & set(second.adjacency_matrix.flat) == {0}


def test_a_random_network_is_drawn_for_each_repetition():
    assert arcs("er-12-3", 50, 0) == arcs("er-12-3", 100, 0) != arcs("er-12-3", 50, 1)


def test_controls_are_told_the_truth():
    drawn = SAMPLER.draw(DataKey("asia", "paper", 50, 0))
    truth, order = drawn.sample.adjacency_matrix != 0, drawn.tell("order")
    assert drawn.tell("edge_count") == 8
    assert (drawn.tell("skeleton") == (truth | truth.T)).all()
    assert sorted(order) == list(range(8))
    assert not np.triu(truth[np.ix_(order, order)]).any()


def test_scores_do_not_depend_on_jobs_order_or_company(project):
    def scores(**keys):
        table = project.sweep(**keys).query("network == 'asia' and n == 50 and repetition < 2")
        return table.query("algorithm == 'by_variance'")["weight_error"].tolist()

    alone = scores(out="a")
    company = {"networks": ["cancer", "asia"], "sample_sizes": [80, 50], "repetitions": 3}
    methods = ["mine.py:stalls", "mine.py:by_variance"]
    assert scores(out="b", jobs=2, algorithms=methods, **company) == alone
    assert scores(out="c", seed=1) != alone


def test_a_real_table_is_subsampled_with_its_graph(project):
    a, b, c = np.random.default_rng(0).laplace(size=(3, 400))
    rows = [f"{x},{2 * x + y},{z}" for x, y, z in zip(a, b, c, strict=True)]
    project.write("t.csv", "\n".join(["a,b,c", *rows]))
    project.write("g.csv", "source,target\na,b\n")
    keys = {"networks": [], "tables": {"real one": {"file": "t.csv", "truth": "g.csv"}}}
    scores = project.sweep(sample_sizes=[300], repetitions=4, **keys)
    assert scores["f1"].tolist() == [1] * 4
    assert set(scores["data"]) == {"real"}
    assert scores["weight_error"].isna().all()
    with pytest.raises(ValueError, match="400 rows"):
        project.sweep(sample_sizes=[401], **keys)
    project.calls()
    project.edit("t.csv", rows[0], "1,2,3")
    project.sweep(sample_sizes=[300], repetitions=4, **keys)
    assert len(project.calls()) == 4


def test_a_time_series_is_subsampled_in_windows(project, made_up_fmri):
    walk = np.random.default_rng(0).normal(size=(300, 2)).cumsum(axis=0)
    np.savetxt("walk.csv", walk, delimiter=",", header="a,b", comments="")
    project.write("g.csv", "source,target\na,b\n")
    own = {"file": "walk.csv", "truth": "g.csv"}
    tables = {"fmri-5": {}, "found": own, "denied": own | {"series": False}}
    sampler = plan_data(Request(values={"networks": [], "sample_sizes": [50], "tables": tables}))

    def steps(name, whole, repetition=0):
        sample = sampler.draw(DataKey(name, "real", 50, repetition)).sample
        column = sample.X[:, sample.names.index(sampler.sources[name].sample.names[0])]
        return np.diff([np.abs(whole[:, 0] - value).argmin() for value in column], prepend=0)

    assert set(steps("fmri-5", load_table("fmri-5").X)[1:]) == set(steps("found", walk)[1:]) == {1}
    assert steps("found", walk)[0] != steps("found", walk, repetition=1)[0]
    assert set(steps("denied", walk)[1:]) != {1}


def test_real_tables_are_known_by_name_and_a_whole_table_counts_once(project, made_up_fmri):
    keys = {"networks": ["fmri-5"], "tables": ["sachs"], "sample_sizes": [100, 853]}
    scores = project.sweep(algorithms=["pairwise", "true_order"], **keys)
    assert set(scores["status"]) == {"ok"}
    assert scores.groupby(["network", "n"])["data_set"].nunique().to_dict() == {
        ("sachs", 100): 2,
        ("sachs", 853): 1,
        ("fmri-5", 100): 2,
    }


def test_a_cyclic_truth_has_an_order_to_tell(made_up_fmri):
    sampler = plan_data(Request(["networks=[]", "tables=fmri-5"]))
    assert sorted(sampler.draw(DataKey("fmri-5", "real", 50, 0)).tell("order")) == [0, 1, 2, 3, 4]


def test_a_networks_own_weights_are_used(project):
    project.sweep(networks=["ecoli70"], data={"weights": "given"}, repetitions=1)
    (fit,) = bench.load_graphs("out")
    for source, target, weight in load("ecoli70").edges(data="weight"):
        assert fit.truth[fit.names.index(target), fit.names.index(source)] == weight


def test_a_simulator_makes_the_data_and_an_edit_to_it_is_refitted(project):
    project.write("sim.py", "from scale import WIDTH\n" + SIMULATOR.replace("-1, 1", "-1, WIDTH"))
    project.write("scale.py", "WIDTH = 1")
    keys = {"simulator": "sim.py:chain", "sample_sizes": [2000]}
    keys["algorithms"] = ["pairwise", "mine.py:by_variance"]
    np.random.seed(5)
    scores = project.sweep(**keys)
    assert np.random.random() == np.random.RandomState(5).random()
    assert set(scores["data"]) == {"simulator=chain"}
    assert scores.query("algorithm == 'pairwise'")["weight_error"].max() < 0.1
    project.sweep(**keys)
    assert len(project.calls()) == 2 + 1
    project.edit("scale.py", "1", "2")
    assert set(project.sweep(**keys)["data_set"]).isdisjoint(scores["data_set"])
    assert len(project.calls()) == 2


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("noise.T", r"shape \(50, 8\).*not float64 in the shape \(8, 50\)"),
        ("None", "must return numbers"),
        ("noise * np.inf", "infinity"),
        ("1 / 0", r"(?s)sim.py.*line 6.*ZeroDivisionError"),
    ],
)
def test_a_faulty_simulator_is_named(project, result, message):
    project.write("sim.py", SIMULATOR.replace("return noise", f"return {result} #"))
    with pytest.raises(ValueError, match=message):
        project.sweep(simulator="sim.py:chain")
    assert project.calls() == []


def test_a_simulator_may_add_lags_and_groups_but_keeps_the_edges(project):
    def delayed(truth, n, rng):
        graph = Graph.from_matrix([0 * truth, truth], [(0, 1)])
        return Sample(rng.normal(size=(n, len(truth))), graph, (), np.arange(n) // 25)

    project.sweep(simulator=delayed, repetitions=1)
    (fit,) = bench.load_graphs("out")
    assert (fit.true_graph.lags, fit.true_graph.confounded, len(fit.names)) == (1, ((0, 1),), 8)
    with pytest.raises(ValueError, match="edges that it was given"):
        project.sweep(simulator=lambda truth, n, rng: delayed(truth.T, n, rng))


def test_weights_are_scored_only_against_those_that_a_simulator_returns(project):
    def doubled(truth, n, rng):
        noise = rng.laplace(size=(n, len(truth)))
        return noise @ np.linalg.inv(np.eye(len(truth)) - 2 * truth).T, 2 * truth

    keys = {"algorithms": ["true_order"], "sample_sizes": [2000], "repetitions": 1}
    assert project.sweep(simulator=doubled, **keys)["weight_error"][0] < 0.1
    silent = project.sweep(simulator=lambda *given: doubled(*given)[0], **keys)
    assert silent[["weight_error", "absolute_weight_error"]].isna().all(axis=None)
    assert silent["recall"][0] == 1


def test_a_simulator_may_draw_its_own_graph_in_place_of_a_random_one(project):
    def chain(truth, n, rng, size=5):
        return rng.laplace(size=(n, 5)).cumsum(axis=1), np.eye(size, k=-1)

    project.sweep(simulator=chain, networks=["er-5-2"], repetitions=1)
    assert np.array_equal(bench.load_graphs("out")[0].truth, np.eye(5, k=-1))
    with pytest.raises(ValueError, match="5 × 5 array"):
        project.sweep(simulator=lambda *given: chain(*given, size=4), networks=["er-5-2"])


def table_with_a_category(project):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.laplace(size=(60, 3)).cumsum(axis=1), columns=[*"xyz"])
    frame.assign(site=rng.choice(["north", "south", "west"], 60)).to_csv("t.csv", index=False)
    project.write("truth.csv", "source,target\nx,y\ny,z\n")
    return {"file": "t.csv", "truth": "truth.csv"}


def test_fits_that_went_through_the_wrapper_are_renewed_with_its_code(project, monkeypatch):
    keys = {"tables": {"t": table_with_a_category(project)}, "repetitions": 3}
    project.sweep(**keys)
    assert len(project.calls()) == 6
    monkeypatch.setattr("bench.sweep.data_sets.wrapper_digest", lambda: "edited")
    project.sweep(**keys)
    assert len(project.calls()) == 3 + 1  # the table's fits, and the repeat of a simulated one
