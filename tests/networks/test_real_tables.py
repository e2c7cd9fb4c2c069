"""Each study's format, on small made-up files."""

from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from bench.discover import discover
from bench.networks import TABLES, load_reference, load_table
from bench.networks.real_sources import TUNNEL_TARGETS


def edges_of(table):
    names = table.names
    return {(names[a], names[b], lag) for a, b, lag, _ in table.sample.truth.edges.tolist()}


def zipped(folder, number, values, graph):
    with ZipFile(packed := BytesIO(), "w") as archive:
        for kind, array in (("data", values), ("DAG", graph)):
            with archive.open(f"{folder}/{kind}{number}.npy", "w") as file:
                np.save(file, array)
    return packed.getvalue()


def test_every_table_is_credited_without_a_download(upstream):
    notice = (files("bench.networks") / "real/NOTICE").read_text()
    for table in map(load_table, TABLES):
        assert table.name.rstrip("0123456789") in notice
        assert table.licence in table.credit
    assert not upstream.asked


def test_sachs_needs_no_download_and_has_its_conditions():
    table = load_table("sachs-pooled")
    assert np.bincount(table.sample.groups).tolist() == [
        853,
        902,
        911,
        723,
        810,
        799,
        848,
        913,
        707,
    ]
    assert {edge[:2] for edge in edges_of(table)} == set(load_reference("sachs").edges)
    table.X[0, 0] = table.sample.X[0, 0] = 0
    assert table.X[0, 0] == 26.4
    assert load_table("sachs").sample.groups is None


def test_the_light_tunnel_keeps_its_variables_and_names_each_target(upstream):
    names = sorted(TUNNEL_TARGETS.values())
    upstream.publish("dag.csv", "source,target\nred,ir_1\nt_ir_1,ir_1\n")
    for k, experiment in enumerate(["reference", *TUNNEL_TARGETS]):
        frame = pd.DataFrame(float(k), range(2), ["t_ir_1", *names])
        frame = frame.assign(config="standard", pol_1=2.0250000953674316)
        upstream.publish(f"uniform_{experiment}.csv", frame.to_csv(index=False))
    plain, pooled = load_table("light-tunnel"), load_table("light-tunnel-interventions")
    assert plain.names == pooled.names == tuple(names)
    assert edges_of(plain) == edges_of(pooled) == {("red", "ir_1", 0)}
    assert plain.X[0, names.index("pol_1")] == 2.0250000953674316
    assert plain.sample.groups is plain.sample.targets is None

    sample, conditions = pooled.sample, pd.read_csv(pooled.file)["condition"]
    assert np.array_equal(sample.groups + 1, sample.X[:, 0])
    targets = {c: sample.targets[g] for c, g in zip(conditions, sample.groups, strict=True)}
    for condition, name in [("l_21_mid", "l_21"), ("t_vis_2_strong", "vis_2")]:
        assert targets[condition] == (names.index(name),)


def test_petshop_keeps_full_latencies_and_reverses_the_calls(upstream):
    rows = [f"{t},{t},{'' if t == 0 else 0.123456789},{'' if t < 5 else 1},7,8" for t in range(10)]
    head = "microservice,web,db,rare,web,web\nmetric,latency,latency,latency,latency,requests\n"
    head += "statistic,Average,Average,Average,p99,Average\nunix_timestamp,,,,,\n"
    upstream.publish("metrics.csv", head + "\n".join(rows))
    upstream.publish("graph.csv", ",db,rare,web\ndb,0,0,0\nrare,0,0,0\nweb,1.0,1.0,0\n")
    table = load_table("petshop")
    assert table.names == ("web", "db")
    assert table.X.tolist() == [[t, 0.123457] for t in range(1, 10)]
    assert edges_of(table) == {("db", "web", 0)}


@pytest.mark.usefixtures("made_up_fmri")
def test_fmri_centres_each_scan_and_can_be_discovered():
    table = load_table("fmri-5")
    assert abs(table.X.reshape(2, 100, 5).mean(axis=1)).max() < 1e-5
    assert edges_of(table) == {("X1", "X2", 0), ("X2", "X1", 0), ("X2", "X3", 0), ("X4", "X5", 0)}
    assert np.array_equal(pd.read_csv(table.file), table.X)
    assert table.credit in discover("fmri-5", algorithm="pairwise", resamples=0).notes


@pytest.mark.parametrize(
    ("name", "file", "folder", "first"),
    [
        ("syntren-2", "syntren_p20.zip", "syntren", 1.23459),  # rounded twice, as it always was
        ("grandag-2", "data_p10_e40_n1000_GP.zip", "data_p10_e40_n1000_GP", 1.2345849999),
    ],
)
def test_arrays_have_their_sources_in_rows_and_run_no_code(upstream, name, file, folder, first):
    graph = np.array([[0, 0, 1], [0, 0, 0], [0, 0, 0]])
    upstream.publish(file, zipped(folder, 2, np.full((4, 3), 1.2345849999), graph))
    table = load_table(name)
    assert table.X[0, 0] == first
    assert np.array_equal(table.adjacency_matrix, graph.T)
    reference = load_reference(name)
    assert (set(reference), list(reference.edges)) == (set(table.names), [table.names[::2]])

    upstream.publish(file, zipped(folder, 2, np.array([{}]), graph))
    with pytest.raises(ValueError, match="allow_pickle"):
        load_table(name).sample  # noqa: B018


def test_finance_lists_cause_effect_and_lag(upstream):
    upstream.publish("random-rels_40_1_3_returns30007000_header.csv", "S0,S1,S2,S3\n1,2,3,4.5\n")
    upstream.publish("random-rels_40_1_3.csv", "2,0,3\r1,1,1")
    table = load_table("finance-40")
    assert edges_of(table) == {("S2", "S0", 3), ("S1", "S1", 1)}
    assert not table.adjacency_matrix.any()
    rows = pd.read_csv(table.truth, dtype=str, na_filter=False).to_csv(index=False).split()
    assert rows == ["source,target,lag", "S2,S0,3", "S1,S1,1", "S3,,"]


def test_netsim_lists_effect_before_cause(upstream):
    upstream.publish("timeseries3.csv", "0,1,2\n0.5,1.5,2.5\n")
    upstream.publish("sim3_gt_processed.csv", "0,0,1\n1,0,1\n2,1,1\n")
    table = load_table("netsim-3")
    assert table.X.tolist() == [[0.5, 1.5, 2.5]]
    assert edges_of(table) == {("X0", "X1", 0), ("X1", "X2", 0)}
