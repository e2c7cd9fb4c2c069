import numpy as np
import pytest

from bench.networks import r2_sortability, simulate, var_sortability


def by_matrix_powers(scores, matrix):
    """The definition, computed the slow way."""
    arcs = matrix != 0
    joined, signs = arcs, []
    while joined.any():
        signs += [np.sign(scores[end] - scores[start]) for end, start in np.argwhere(joined)]
        joined = joined @ arcs
    return (np.mean(signs) + 1) / 2


@pytest.mark.parametrize("network", ["alarm", "hepar2", "er-20-8"])
def test_both_agree_with_the_definition(network):
    X, matrix, _ = simulate(network, 200, noise_scales=(0.5, 2))
    X = X - X.mean(axis=0)
    r2 = [
        1 - np.linalg.lstsq(np.delete(X, j, axis=1), column)[1][0] / (column @ column)
        for j, column in enumerate(X.T)
    ]
    assert var_sortability(X, matrix) == pytest.approx(by_matrix_powers(X.var(axis=0), matrix))
    assert r2_sortability(X, matrix) == pytest.approx(by_matrix_powers(r2, matrix))


def test_a_pair_counts_once_for_each_length_of_path():
    # With variances 2, 1, 3 in a triangle, only 0 → 1 falls; 0 reaches 2 in one step and in two.
    assert var_sortability(np.sqrt([2, 1, 3]) * [[1], [-1]], np.tri(3, k=-1)) == 0.75


def test_standardising_ties_all_variances_and_leaves_r2():
    raw, scaled = (simulate("alarm", 100, scaling=kind)[:2] for kind in ("raw", "standardised"))
    assert var_sortability(*scaled) == 0.5
    assert r2_sortability(*scaled) == r2_sortability(*raw)


def test_undefined_cases_are_nan():
    assert np.isnan(r2_sortability(*simulate("alarm", 37)[:2]))
    assert not np.isnan(r2_sortability(*simulate("alarm", 38)[:2]))
    assert np.isnan(var_sortability(*simulate("er-5-0", 20)[:2]))
