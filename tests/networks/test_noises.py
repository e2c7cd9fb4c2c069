from string import ascii_lowercase

import numpy as np
import pytest
from scipy import stats

from bench.networks import DataModel, NetworkError, simulate

# The excess kurtoses of the shapes with several peaks, worked out from their densities.
KURTOSES = {
    "f": -1.16,
    "g": -1.68,
    "h": -0.74,
    "i": -0.5,
    "j": -0.53,
    "k": -0.67,
    "l": -0.47,
    "m": -0.82,
    "n": -0.62,
    "o": -0.8,
    "p": -0.77,
    "q": -0.29,
    "r": -0.67,
}


def noises(noise, nodes=2, n=100_000):
    return simulate(f"er-{nodes}-0", n, noise=noise).X


@pytest.mark.parametrize("letter", ascii_lowercase[:18])
def test_each_shape_of_bach_and_jordan_is_standardised(letter):
    values = noises(f"bach_jordan_{letter}").ravel()
    assert values.mean() == pytest.approx(0, abs=0.01)
    assert values.var() == pytest.approx(1, abs=0.1 if letter == "a" else 0.03)
    if letter in KURTOSES:
        assert stats.kurtosis(values) == pytest.approx(KURTOSES[letter], abs=0.03)


def test_each_node_draws_one_shape_of_a_mixture():
    skews = stats.skew(noises("uniform+exponential", nodes=30, n=20_000))
    assert set(skews.round()) == {0, 2}
    kurtoses = stats.kurtosis(noises("bach_jordan", nodes=100, n=5_000))
    assert kurtoses.min() < -1.6 < 5 < kurtoses.max()
    with pytest.raises(NetworkError, match=r"Unknown noise 'unifrom'.*uniform"):
        DataModel(noise="laplace+unifrom")


def test_weights_may_reach_down_to_zero_but_noise_scales_may_not():
    weights = simulate("er-50-10", 5, weights=[0, 1]).truth.edges["weight"]
    assert len(weights) == 250
    assert stats.kstest(weights, stats.uniform(-1, 2).cdf).pvalue > 0.01
    for impossible in {"weights": [0, 0]}, {"weights": [-1, 1]}, {"noise_scales": [0, 1]}:
        with pytest.raises(NetworkError, match="must be"):
            DataModel(**impossible)


def test_onion_weights_give_a_uniform_correlation_matrix():
    """Under a complete graph of p nodes, each correlation is then Beta(p/2, p/2) on (-1, 1)."""
    pairs = []
    for seed in range(300):
        X, matrix, _ = simulate("er-4-3", 2_000, seed, weights="onion")
        assert X.var(axis=0) == pytest.approx(np.ones(4), abs=0.3)
        order = np.argsort((matrix != 0).sum(axis=1))
        pairs.append(np.corrcoef(X[:, order].T)[np.triu_indices(4, 1)])
    for correlations in np.transpose(pairs):
        assert stats.kstest(correlations, stats.beta(2, 2, -1, 2).cdf).pvalue > 0.002
