"""Means along an axis, with a panel for each combination of the other settings."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from ..analysis import summarise
from ..config.data_models import PAPER_SETTINGS
from ..errors import unknown
from ..networks import is_random
from ..store.records import Results
from .findings import Findings, network_title, networks_text

_MOST_PANELS = 12
_LABELS = {"n": "Sample size n", "nodes": "Nodes", "degree": "Mean degree"}


class Along(NamedTuple):
    """A summary with the columns `panel` (a title), `x` and `series` (a key of `captions`)."""

    label: str
    rows: pd.DataFrame
    captions: dict[str, str]
    note: str


def grid_parameters(results: Results) -> list[str]:
    return list(
        dict.fromkeys(key for m in results.methods.values() if m.grid_of for key in m.params)
    )


def check_axis(x: str | None, results: Results, models: Iterable[str]) -> None:
    settings = results.config.get("data_models") or {}
    valid = [
        *_LABELS,
        *grid_parameters(results),
        *(key for m in models for key in settings.get(m, ())),
    ]
    if x and x not in valid:
        raise unknown("axis", x, valid)


def axes_of(findings: Findings) -> list[str]:
    """The axes that get a figure and a table: the one asked for, and each grid's parameters."""
    return list(dict.fromkeys(filter(None, [findings.view.x, *grid_parameters(findings.results)])))


def along(findings: Findings, x: str | None) -> Along:
    """With no `x`, each grid runs along its own first parameter, and other methods are kept."""
    models, methods = findings.results.config.get("data_models") or {}, findings.results.methods
    check_axis(x, findings.results, findings.models)
    # A grid's parameter may be called degree, and then it is the one that is meant.
    of_grid = not x or (x in grid_parameters(findings.results) and x != "n")
    of_network = not of_grid and x in ("nodes", "degree")
    of_data = not of_grid and x not in _LABELS
    summary = findings.summary if of_data else findings.shown
    if of_data:
        summary = summary[summary["data"].isin([name for name in models if x in models[name]])]
    elif x and of_grid:
        summary = summary[[x in methods[name].params for name in summary["algorithm"]]]

    table = summary[["network", "data", "n", "algorithm"]].copy()
    titles = pd.DataFrame(
        {
            "network": table["network"].map(network_title),
            "n": "" if x == "n" else table["n"].map(", n = {}".format),
            "data": table["data"].map(findings.model_suffix),
        }
    )
    notes = []
    if x == "n":
        table["x"] = table["n"]
    elif of_network:
        places = _network_places(findings, x)
        table["x"] = [places[name][1] for name in table["network"]]
        titles["network"] = [places[name][0] for name in table["network"]]
        alike = [name for name in places if list(places.values()).count(places[name]) > 1]
        if alike:
            notes.append(
                f"Networks at one point are pooled: {', '.join(map(network_title, alike))}."
            )
    elif of_data:
        table["x"] = [_value(models[name][x]) for name in table["data"]]
        titles["data"] = [_other_settings(models[name], x) for name in table["data"]]
        varies = table["x"].groupby(titles["data"]).transform("nunique") > 1
        if varies.any() and not varies.all():
            table, titles = table[varies], titles[varies]
            notes.append(f"Data models that were run at only one value of {x} are left out.")
    else:
        params = [methods[name].params for name in table["algorithm"]]
        values = [_value(own[x] if x else next(iter(own.values()), "")) for own in params]
        written = list(map(str, values))  # 1 and 1.0 are two settings, but one point on a scale
        table["x"] = written if x and len(set(written)) > len(set(values)) else values
    if not of_network and len(titles.drop_duplicates()) > _MOST_PANELS:
        for _, part in table.groupby([titles["n"], titles["data"]]):
            titles.loc[part.index, "network"] = networks_text(part)
        notes.append("Each point is a mean over the networks that its panel counts.")
    table["panel"] = titles["network"] + titles["n"] + titles["data"]

    rows = summarise(findings.plotted_scores.merge(table), ["panel", "x"], findings.plotted)
    summary = summary.loc[table.index]
    captions = findings.captions(summary)
    note = " ".join([*notes, findings.footnote(summary)]).strip()
    label = _LABELS[x] if x in _LABELS and not of_grid else x or ""
    axis = Along(label, rows.assign(series=rows["algorithm"]), captions, note)
    return _joined(findings, axis, x) if of_grid else axis


def params_text(params: dict[str, Any]) -> str:
    """As they were given, because a method may tell 1 from 1.0."""
    return ", ".join(f"{key}={value}" for key, value in params.items())


def value_text(value: object) -> str:
    return f"{value:.8g}" if isinstance(value, float) else str(value)


def in_order(values: "pd.Series[Any]") -> list[Any]:
    """Numbers ascend, and anything else stays in the order of the config."""
    distinct = values.unique().tolist()
    return sorted(distinct) if all(isinstance(value, Real) for value in distinct) else distinct


def _value(value: Any) -> Any:
    """A number, or else text."""
    if isinstance(value, list | tuple):
        return "–".join(map(value_text, value))
    return value if isinstance(value, Real) and not isinstance(value, bool) else str(value)


def _network_places(findings: Findings, x: str | None) -> dict[str, tuple[str, float]]:
    """Each network's panel and value. A panel's random graphs differ in nothing but `x`."""
    sizes = findings.scores.groupby("network", sort=False)[["nodes", "true_edges"]].first()
    places = {}
    for name, nodes, edges in sizes.itertuples():
        if is_random(name):
            kind, _, degree = name.lower().split("-")
            by_nodes = f"{kind} graphs of degree {float(degree):g}", nodes
            places[name] = (
                by_nodes if x == "nodes" else (f"{kind} graphs of {nodes} nodes", float(degree))
            )
        else:
            places[name] = "Each network", nodes if x == "nodes" else round(2 * edges / nodes, 2)
    return places


def _other_settings(model: dict[str, Any], x: str | None) -> str:
    others = {key: _value(value) for key, value in model.items() if key != x}
    changes = {k: value_text(v) for k, v in others.items() if v != _value(PAPER_SETTINGS.get(k))}
    return f", {params_text(changes)}" if changes else ""


def _joined(findings: Findings, axis: Along, x: str | None) -> Along:
    """Makes one series of a grid's settings that differ only in the parameter on the axis."""
    series = {}
    for name in axis.captions:
        method = findings.results.methods[name]
        if method.grid_of:
            varied = x or next(iter(method.params))
            rest = params_text({key: v for key, v in method.params.items() if key != varied})
            label = method.label.rpartition(" (")[0] or method.grid_of
            series[name] = label + f" ({rest})" * bool(rest) + " †" * bool(method.told)
    rows = axis.rows.assign(series=[series.get(name, name) for name in axis.rows["algorithm"]])
    note = axis.note
    if findings.crowded:
        drawn = {series.get(name, name) for name in findings.drawn.labels}
        if not rows["series"].isin(drawn).all():
            note += " Only the series that include one of a grid's best settings are shown."
        rows = rows[rows["series"].isin(drawn)]
    failed = rows.groupby("series")["failed"].sum()
    captions = {series.get(name, name): text for name, text in axis.captions.items()}
    captions = {name: text for name, text in captions.items() if name in failed.index}
    for label in captions.keys() & series.values():
        captions[label] = label + f" ({failed[label]} failed)" * bool(failed[label])
    return axis._replace(rows=rows, captions=captions, note=note)
