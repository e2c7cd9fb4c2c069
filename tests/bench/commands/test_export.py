import numpy as np
import pandas as pd

from bench.networks import load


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
