from dataclasses import asdict, replace

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from bench.errors import InputError
from bench.networks import DataModel
from bench.report import View
from bench.report.figures.canvas import house_style, style
from bench.report.figures.selection import pictures_of
from bench.report.figures.standings import _groups
from bench.report.findings import Findings
from bench.store.records import MethodInfo, Trial

from ..analysis.synthetic import grid, random_dag, sweep


def draw(findings, name):
    """The figure, after checking that nothing in it is cut off."""
    (picture,) = (picture for picture in pictures_of(findings) if picture.name == name)
    with house_style(findings.view.style):
        figure = picture.draw(findings)
        used = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer())
    assert (used.min >= 0).all() and (used.max <= figure.get_size_inches()).all()
    return figure


def texts(artists):
    return [artist.get_text() for artist in artists]


def note_of(figure):
    return " ".join(figure.texts[0].get_text().split())


def title_of(panel):
    return " ".join(panel.get_title().split())


def test_a_networks_figure_shows_its_means_and_intervals(results):
    findings = Findings(results)
    figure = draw(findings, "alarm")
    rows = findings.summary.query("network == 'alarm' and algorithm == 'good'")
    for panel, metric in zip(figure.axes, ["recall", "precision", "f1"], strict=True):
        bars, curve = panel.lines[2:4]
        assert curve.get_xydata() == pytest.approx(rows[["n", metric]].to_numpy())
        ends = rows[[f"{metric}_low", f"{metric}_high"]].to_numpy()
        assert bars.get_ydata().reshape(-1, 3)[:, :2] == pytest.approx(ends)
    legend = texts(figure.legends[0].texts)
    assert (legend[0], legend[3]) == ("True order †", "Flaky (4 failed)")


@pytest.mark.parametrize("name", ["field", "ablation"])
def test_many_methods_get_a_row_each(name):
    methods = [MethodInfo(str(i), f"local · true skeleton · {i}") for i in range(9)]
    results = sweep(lambda m, _: int(m) / 8, methods, ["x"], [50], repetitions=30, figure=name)
    findings = Findings(results)
    order = slice(None, None, -1 if name == "field" else 1)
    panel = draw(findings, name).axes[0 if name == "field" else 2]
    shown = texts(panel.figure.axes[0].get_yticklabels())
    assert shown == [method.label for method in methods][order]
    x, y = panel.lines[1].get_data()
    assert x[np.argsort(y)] == pytest.approx(findings.summary["f1"].to_numpy()[order])


def test_robustness_has_a_row_for_each_data_model_and_network():
    def quality(method, key):
        return "error" if (key.data, key.network) == ("outliers", "dense") else 1.0

    results = sweep(
        quality, [MethodInfo("a", "A")], ["sparse", "dense"], [50], ["outliers", "paper"]
    )
    (panel,) = draw(Findings(results), "robustness").axes
    rows = texts(panel.get_yticklabels())
    cells = {rows[int(text.get_position()[1])]: text.get_text() for text in panel.texts}
    assert cells == {"paper": "1.00", "outliers": ".50*", "sparse": "1.00", "dense": "1.00"}


def test_a_scaling_curve_ends_where_its_method_was_not_run():
    results = sweep(
        lambda method, key: None if (method, key.network) == ("ica", "300") else 0.8,
        networks=["300", "10", "40"],
        sizes=[500],
        repetitions=2,
        structure=lambda name: random_dag(int(name)),
        figure="scaling",
    )
    for panel in draw(Findings(results), "scaling").axes:
        assert [list(line.get_xdata()) for line in panel.lines[1:4:2]] == [[10, 40, 300], [10, 40]]


def test_reliability_states_the_error(results):
    findings = Findings(results)
    (panel,) = draw(findings, "reliability").axes
    assert f"ECE {findings.calibration['ece'][0]:.3f}" in texts(panel.texts)[0]


def test_the_rank_diagram_says_what_it_rests_on(results):
    note = note_of(draw(Findings(results), "critical-difference"))
    assert (
        "8 data sets that all methods share "
        "(../Overview, alarm at n = 50, 100, repetitions 0-1)" in note
    )


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert _groups([1, 1.5, 1.9, 2.6, 5], 1) == [(1, 1.9), (1.9, 2.6)]


def test_series_differ_without_colour():
    assert (
        len({(style(i)["marker"], style(i)["markerfacecolor"] == "white") for i in range(22)}) == 22
    )


def test_a_mistyped_figure():
    with pytest.raises(InputError, match="Did you mean 'field'"):
        pictures_of(Findings(sweep(lambda *_: 1.0, networks=["x"], sizes=[50], figure="feild")))


A, B = MethodInfo("a", "A"), MethodInfo("b", "B")


def test_densities_are_never_pooled_along_the_nodes_nor_sizes_along_the_degree():
    results = sweep(
        lambda _, key: 1.0 if key.network.endswith("2") else 0.0,
        [A],
        ["er-10-2", "er-20-2", "er-10-4", "er-20-4"],
        [50],
        structure=lambda name: random_dag(int(name.split("-")[1])),
        figure="scaling",
    )
    findings = Findings(results, view=View(x="degree"))
    curves = {
        title_of(panel): panel.lines[1].get_xydata().tolist()
        for panel in [*draw(findings, "scaling").axes[::2], *draw(findings, "f1-by-degree").axes]
    }
    assert curves == {
        "er graphs of degree 2, n = 50": [[10, 1], [20, 1]],
        "er graphs of degree 4, n = 50": [[10, 0], [20, 0]],
        "er graphs of 10 nodes, n = 50": [[2, 1], [4, 0]],
        "er graphs of 20 nodes, n = 50": [[2, 1], [4, 0]],
    }


def test_pooling_is_announced():
    findings = Findings(
        sweep(lambda *_: 0.5, grid("a", k=[1, 2]), repetitions=1), view=View(x="nodes")
    )
    assert "are pooled: ALARM, MILDEW" in note_of(draw(findings, "f1-by-nodes"))
    assert title_of(draw(findings, "f1-by-k").axes[0]) == "6 networks, n = 50"


def test_a_data_setting_as_the_axis_of_another_score():
    models = {
        f"{noise} {share}": asdict(DataModel(noise=noise, outliers=share))
        for noise in ("laplace", "uniform")
        for share in (0.02, 0)
    }
    results = sweep(lambda *_: 0.5, [A], ["x"], [50], list(models), data_models=models)
    findings = Findings(results, view=View("shd", "outliers"))
    panels = draw(findings, "shd-by-outliers").axes
    assert list(map(title_of, panels)) == ["x, n = 50", "x, n = 50, noise=uniform"]
    shd = findings.scores.groupby("data")["shd"].mean()
    expected = [[0, shd["uniform 0"]], [0.02, shd["uniform 0.02"]]]
    assert panels[1].lines[1].get_xydata() == pytest.approx(np.array(expected))
    with pytest.raises(InputError, match="Did you mean 'outliers'"):
        draw(Findings(results, view=View(x="outlier")), "f1-by-outlier")


def test_a_grid_is_a_path_in_the_order_of_its_parameter():
    findings = Findings(sweep(lambda *_: 0.5, [*grid("a", alpha=[0.1, 0.01, 1]), B], ["x"], [50]))
    means = findings.summary.iloc[[1, 0, 2, 3]]
    figure = draw(findings, "precision-recall")
    path, _, point = figure.axes[0].lines
    drawn = np.vstack([path.get_xydata(), point.get_xydata()])
    assert drawn == pytest.approx(means[["recall", "precision"]].to_numpy())
    assert texts(figure.legends[0].texts) == ["A: alpha = 0.01, 0.1, 1", "B"]
    x, y = draw(findings, "f1-by-alpha").axes[0].lines[1].get_data()
    assert (list(x), list(y)) == ([0.01, 0.1, 1], pytest.approx(means["f1"][:3].tolist()))


def test_a_star_marks_a_grids_best_setting():
    methods = grid("a", alpha=[0.1, 0.2, 0.3])
    findings = Findings(sweep(lambda m, _: 1.0 if "0.2" in m else 0.3, methods, ["x"], [50]))
    for name, place in ("f1-by-alpha", [0.2, 1]), ("precision-recall", [1, 1]):
        (star,) = draw(findings, name).axes[0].collections
        assert star.get_offsets().tolist() == [place]


def test_a_box_spans_the_quartiles():
    findings = Findings(sweep(lambda *_: 0.5, [A], ["x"], [50], repetitions=9), view=View("sid"))
    (box,) = draw(findings, "box").axes[0].collections[1].get_paths()
    assert box.get_extents().intervalx == pytest.approx(
        findings.scores["sid"].quantile([0.25, 0.75])
    )


def test_the_field_is_ranked_on_shared_data_sets_with_tuned_beside_default():
    def quality(method, key):
        if method == "lucky":  # it ran only where everyone did well
            return None if key.repetition > 1 else 0.6
        return {"a": 1.0, "b": 0.0, "best a": 0.3}[method] * (key.repetition <= 1)

    methods = [MethodInfo("lucky", "Lucky"), A, B, MethodInfo("best a", "A+", base="a")]
    results = sweep(quality, methods, ["x"], [50], repetitions=8, figure="field")
    findings = Findings(replace(results, tuning=[Trial("best a", 50, {"k": 1}, 0.5, 4, 0, True)]))
    panel = draw(findings, "field").axes[0]
    assert texts(panel.get_yticklabels()) == ["A", "A+, tuned", "Lucky", "B"]
    assert max(panel.lines[1].get_xdata()) == 1


def test_a_mean_over_fewer_networks_is_pale():
    def quality(method, key):
        return "inapplicable" if (method, key.network, key.n) == ("b", "y", 50) else 0.5

    figure = draw(
        Findings(sweep(quality, [A, B], ["x", "y"], [50, 100], figure="readings")), "readings"
    )
    solid, pale = figure.axes[0].lines[3::2]
    assert np.isnan(solid.get_ydata()).tolist() == [True, False] and pale.get_alpha() < 0.5
    assert texts(figure.legends[0].texts)[1] == "B (applies to 3 of 4 settings)"


def test_many_flaws_and_specialists_stay_legible():
    def quality(method, key):
        return {"8": "inapplicable", "9": None}.get(method, 1.0) if key.data != "paper" else 1.0

    methods = [MethodInfo(str(i), f"Annealed-LiNGAM {i}") for i in range(10)]
    models = ["paper", *(f"measurement error {i}" for i in range(6))]
    figure = draw(Findings(sweep(quality, methods, ["x"], [100, 500], models, 1)), "robustness")
    boxes = [text.get_window_extent() for panel in figure.axes for text in panel.texts]
    assert len(boxes) == 2 * (10 + 6 * 9) and texts(figure.axes[0].texts).count("n/a") == 6
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_real_tables_get_a_row_each_and_no_interval():
    results = sweep(lambda *_: 0.5, [A, B], ["x", "y"], [50], ["real"], figure="real")
    figure = draw(Findings(results), "real")
    assert texts(figure.axes[0].get_yticklabels()) == ["x", "y", "Mean of the above"]
    assert "95%" not in note_of(figure)


def test_a_users_style_is_honoured_only_on_request(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    style = "font.size: 14\naxes.prop_cycle: cycler(color='rg')\ntext.usetex: True"
    (tmp_path / "matplotlibrc").write_text(style)
    with mpl.rc_context(fname="matplotlibrc"):
        views = View(), View(style="matplotlibrc")
        house, own = (draw(Findings(results, view=view), "alarm").axes[0] for view in views)
    assert (house.lines[1].get_color(), house.title.get_size()) == ("#0072b2", 8.4)
    assert (own.lines[1].get_color(), own.title.get_size()) == ("r", 14)


def test_a_field_with_gaps_first_shows_the_data_sets_that_all_share():
    def quality(method, key):
        return 1.0 if key.network == "easy" else None if method == "b" else 0.0

    findings = Findings(sweep(quality, [A, B], ["easy", "hard"], [50], figure="field"))
    shared, pooled, *_ = draw(findings, "field").axes
    assert (title_of(shared), list(shared.lines[1].get_xdata())) == ("Shared data sets", [1, 1])
    assert list(pooled.lines[3].get_xdata()) == [0.5, 1] and pooled.lines[3].get_alpha() < 0.5


@pytest.mark.parametrize("figure", ["series", "hidden", "field"])
def test_no_figure_is_drawn_again_as_robustness(figure):
    results = sweep(lambda *_: 0.5, networks=["x"], sizes=[50], models=["a", "b"], figure=figure)
    names = [picture.name for picture in pictures_of(Findings(results))]
    assert (names[0], "robustness" in names) == (figure, figure == "field")


def test_a_rare_variant_stands_under_its_row_in_the_column_of_its_base():
    def quality(method, key):
        if method == "clean":
            return 1.0 if key.data == "typos" else "inapplicable"
        return "error"

    variants = [MethodInfo("clean", "A, cleaned", base="a"), MethodInfo("c", "A, C", base="a")]
    results = sweep(quality, [B, A, *variants], ["x"], [50], ["paper", "typos", "skew"], 1)
    (panel,) = draw(Findings(results), "robustness").axes
    assert texts(panel.get_xticklabels()) == ["B", "A", "A, C"]
    assert texts(panel.get_yticklabels()) == ["paper", "typos", "↳ cleaned", "skew"]
    cells = {tuple(map(int, text.get_position())): text for text in panel.texts}
    assert len(cells) == 10 and texts([cells[1, 1], cells[1, 2]]) == [".00*", "1.00"]
    assert [place for place in cells if place[1] in (1, 2) and is_bold(cells[place])] == [(1, 2)]


def is_bold(text):
    return text.get_weight() == "bold"


@pytest.mark.parametrize("methods", [[A], [A, B]])
def test_reliability_covers_every_data_model(methods):
    models = [f"model {k}" for k in range(10)]
    results = sweep(lambda _, key: float(key.data != models[1]), methods, ["x"], [50], models, 2)
    fits = [replace(fit, probabilities=fit.graph) for fit in results.fits]
    panels = draw(Findings(replace(results, fits=fits)), "reliability").axes
    assert list(map(title_of, panels)) == models
    shares = [[set(curve.get_ydata()) for curve in panel.lines[1:]] for panel in panels[:2]]
    assert shares == [[{1}] * len(methods), [{0}] * len(methods)]


@pytest.mark.parametrize("name", ["score", "rank", "mean"])
def test_a_users_score_may_have_any_name_in_a_shaded_table(name):
    def seven(truth, estimate):
        return 7

    seven.__name__ = name
    results = sweep(lambda *_: 0.5, [A], ["x"], [50], ["paper", "typos"], 1)
    (panel,) = draw(Findings(results, view=View(seven)), "robustness").axes
    assert (title_of(panel), texts(panel.texts)) == ("n = 50", ["7", "7"])
