import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from bench.algorithms import DataError, InContext, Knowledge, PairwiseLiNGAM, missing_codes
from bench.algorithms.steps.slopes import fit_slopes


class Spy:
    """Finds no edge, and keeps what it was given."""

    def fit(self, X):
        self.X, self.adjacency_matrix_ = X, np.zeros((X.shape[1],) * 2)


class LayoutSpy(Spy):
    def fit(self, X, layout=None):
        super().fit(X)
        self.layout = layout


def noise(rows=600, columns=3, seed=0):
    return np.random.default_rng(seed).laplace(size=(rows, columns))


def lagged(rows=600):
    X = noise(rows)
    X[1:, 1] += X[:-1, 0]
    return X


def arrows(model):
    return {(j, i, lag) for lag, i, j in np.argwhere(model.adjacency_matrices_).tolist()}


@pytest.mark.parametrize("rows", [10, 50, 500])
def test_independent_rows_reach_the_estimator_untouched(rows):
    for seed in range(30):
        X = np.exp(noise(rows, 50, seed).cumsum(axis=1) / 4)
        model = InContext(LayoutSpy()).fit(X)
        assert model.estimator_.X is X
        assert model.estimator_.layout is None


def test_a_layout_says_where_each_column_and_row_comes_from():
    X, units = lagged(), np.repeat([0, 1, 2], 200)
    site = pd.Categorical(np.random.default_rng(0).choice(list("pqr"), 600))
    frame = pd.DataFrame({"site": site} | dict(zip("abc", X.T, strict=True)))
    spy = InContext(LayoutSpy()).fit(frame[::-1], units[::-1], time=np.arange(600)[::-1] % 200)
    given, layout = spy.estimator_.X.to_numpy(), spy.estimator_.layout
    assert layout.owners.tolist() == [0, 1, 2, -1, -1, 0, 1, 2]
    assert layout.lags.tolist() == [0] * 5 + [1] * 3
    follows = np.diff(layout.runs) == 0
    assert follows.sum() == 600 - 6
    np.testing.assert_array_equal(given[1:, 5:][follows], given[:-1, :3][follows])
    assert not layout.constraints.allowed[3:].any()


@pytest.mark.parametrize("periods", [[12], [7, 30.44], [17.3], [24, 168]])
def test_waves_of_any_period_and_shape_link_nothing(periods):
    steps, X = np.arange(1000)[:, None], lagged(1000)
    for period in periods:
        X += 3 * np.exp(np.sin(2 * np.pi * (steps / period + np.array([0, 0.2, 0.3]))))
    assert arrows(InContext(PairwiseLiNGAM()).fit(X, time=steps[:, 0])) == {(0, 1, 1)}


def test_a_weekday_is_found_although_weekends_are_left_out():
    days = pd.bdate_range("2020-01-01", periods=600)
    X = lagged() + 4 * (days.day_of_week == 0)[:, None]
    assert arrows(InContext(PairwiseLiNGAM()).fit(X, time=days)) == {(0, 1, 1)}


@pytest.mark.parametrize("memory", [0.5, 0.9, 1])
def test_a_mere_memory_is_no_season(memory):
    for seed in range(5):
        X = lfilter([1], [1, -memory], noise(seed=seed), axis=0)
        model = InContext(Spy()).fit(X, time=np.arange(600))
        assert "Waves" not in " ".join(model.notes_)
        assert model.adjacency_matrices_[1].diagonal() == pytest.approx(memory, abs=0.1)


def test_levels_of_units_link_nothing_but_a_trait_keeps_its_effect():
    units = np.repeat(np.arange(40), 15)
    level, trait = noise(40, 2, 1)[units].T
    X = noise() + 2 * level[:, None] * [1, 1, 0] + trait[:, None] * [0, 0, 2]
    model = InContext(PairwiseLiNGAM(pruner="ebic", knowledge=Knowledge(exogenous=[3])))
    assert arrows(model.fit(np.column_stack([X, trait]), units)) == {(3, 2, 0)}


def test_groups_with_targets_are_conditions():
    class Asking(Spy):
        def fit(self, X, groups, targets):
            super().fit(X)
            self.told = groups.tolist(), targets

    groups = np.random.default_rng(0).integers(3, size=600)
    X, targets = noise() + 3 * (groups == 1)[:, None], {0: (), 1: (0, 1, 2), 2: ()}
    assert not arrows(InContext(PairwiseLiNGAM()).fit(X, groups, targets))
    inner = InContext(Asking()).fit(X, groups, targets).estimator_
    assert inner.X is X
    assert inner.told == (groups.tolist(), targets)


def test_confounded_pairs_keep_their_columns_beside_a_category():
    class Pairing(Spy):
        def fit(self, X):
            super().fit(X)
            self.confounded_pairs_, self.confounded_probabilities_ = [(2, 0)], np.eye(3)[::-1]

    frame = pd.DataFrame(noise(), columns=list("abc"))
    frame.insert(1, "site", pd.Categorical(list("pqr") * 200))
    model = InContext(Pairing()).fit(frame)
    assert model.confounded_pairs_ == [(0, 3)]
    assert model.confounded_probabilities_[3, 0] == 1


@pytest.mark.parametrize(
    ("lags", "given", "message"),
    [
        (-1, {}, "0 or more"),
        ("auto", {"groups": [0, 1]}, "one value for each"),
        ("auto", {"time": np.full(600, np.nan)}, "one value for each"),
    ],
)
def test_bad_input_is_refused(lags, given, message):
    with pytest.raises(DataError, match=message):
        InContext(Spy(), lags).fit(noise(), **given)


@pytest.mark.parametrize(
    ("value", "count", "shift", "is_code"),
    [(-999, 2, 0, True), (777, 3, 0, True), (777, 1, 0, False), (0, 20, 500, False)],
)
def test_a_code_is_far_off_and_repeated_and_never_zero(value, count, shift, is_code):
    column = np.append(noise()[:, 0] + shift, [value] * count)
    assert missing_codes(column) == [value] * is_code


def test_slopes_agree_with_a_naive_regression():
    Z = noise(200, 4).cumsum(axis=1)
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
    found = fit_slopes(Z.T, np.ones((4, 200), bool), np.array([3, 1, 3]), np.array([2, 0, 0]))
    A = Z[:, [2, 0]]
    weights, solver = np.linalg.lstsq(A, Z[:, 3])[0], np.linalg.pinv(A)
    squares = (Z[:, 3] - A @ weights) ** 2 * 200 / 197
    variances = np.maximum(solver**2 @ squares, (solver**2).sum(axis=1) * squares.mean())
    np.testing.assert_allclose(found.weights[[0, 2]], weights)
    np.testing.assert_allclose(found.errors[[0, 2]], np.sqrt(variances))


def test_stacked_conditions_are_no_series_for_a_trace_of_a_lag():
    rng = np.random.default_rng(21)
    setting, conditions = rng.uniform(size=2000), np.arange(2000) // 500
    reading = setting + 0.01 * np.roll(setting, 1) + 0.01 * rng.laplace(size=2000)
    X = np.column_stack([setting, reading, conditions % 2 + rng.uniform(size=2000)])
    model = InContext(PairwiseLiNGAM()).fit(X, conditions, {1: [2], 3: [2]})
    assert len(model.adjacency_matrices_) == 1


def test_smooth_signals_recorded_with_noise_are_linked_as_they_are():
    rng = np.random.default_rng(22)
    signals = np.linalg.solve(np.eye(8) - 0.6 * np.eye(8, k=-1), rng.exponential(size=(8, 402))).T
    X = signals[2:] + signals[1:-1] + signals[:-2] + rng.normal(0, 1.5, (400, 8))
    model = InContext(PairwiseLiNGAM()).fit(X)
    assert len(model.adjacency_matrices_) > 1 and "slow changes" in " ".join(model.notes_)
    links = model.adjacency_matrix_ + model.adjacency_matrix_.T
    assert links.diagonal(1).all()
