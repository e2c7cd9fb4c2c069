"""Write the docs' tables from results/published/. With --check, fail if any is out of date.

A table stands between `<!-- table: NAME -->` and `<!-- end -->` in a Markdown file.
"""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import isinf, isnan
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from bench.analysis import error_ratios, judge_claims, shared_scores, summarise
from bench.analysis.graph_scores import SCORES
from bench.analysis.paired import interval_text
from bench.analysis.readings import FACTORS, judge_readings
from bench.analysis.scores import FAILED
from bench.config.conf_files import PUBLISHED
from bench.networks import load, load_table

ROOT = Path(__file__).resolve().parents[1]
OURS = "annealed"
TABLES: dict[str, Callable[[], str]] = {}


def table(make: Callable[[], str]) -> Callable[[], str]:
    TABLES[make.__name__] = make
    return make


@cache
def scores(experiment: str) -> pd.DataFrame:
    file = "scores.csv" if experiment == "extended" else f"{experiment}/scores.csv.gz"
    return pd.read_csv(PUBLISHED / file, dtype={"told": "string", "params": "string"})


def markdown(rows: pd.DataFrame, align: str = "--:") -> str:
    cells = [list(rows.columns), *rows.astype(object).fillna("").to_numpy()]
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in cells]
    return "\n".join([lines[0], "|---" + f"|{align}" * (rows.shape[1] - 1) + "|", *lines[1:]])


def means(fits: pd.DataFrame, by: Sequence[str], digits: int = 2) -> pd.DataFrame:
    """A summary whose `text` is the mean F1 with its 95% interval, where it has one."""
    summary = summarise(fits, by, ["f1", "seconds"])
    text = [
        f"{mean:.{digits}f} {interval_text(mean, low, high, SCORES['f1'], digits)}".strip()
        for mean, low, high in summary[["f1", "f1_low", "f1_high"]].to_numpy()
    ]
    return summary.assign(text=pd.Series(text).where(summary["fits"] > 0))


def ratio_text(ratio: Mapping[str, Any]) -> str:
    """A row of `error_ratios`, with its 95% interval."""
    if ratio["rival_f1"] == 1:
        return "neither errs" if ratio["f1"] == 1 else "the rival never errs"
    high = "no limit" if isinf(ratio["high"]) else f"{ratio['high']:.2f}"
    interval = "" if isnan(ratio["low"]) else f" [{ratio['low']:.2f}, {high}]"
    return f"{ratio['error_ratio']:.2f}{interval}"


def side_by_side(summary: pd.DataFrame, column: str, cell: str = "text") -> pd.DataFrame:
    wide = summary.pivot(index="algorithm", columns=column, values=cell)
    return wide.loc[summary["algorithm"].unique(), summary[column].unique()]


def with_names(cells: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """Each row between its method's name and its count of failed fits."""
    methods = fits[fits["status"] != "inapplicable"].groupby("algorithm")
    told = methods["told"].agg(lambda parts: parts.fillna("").ne("").any())
    failed = methods["status"].agg(lambda status: f"{status.isin(FAILED).sum()}/{len(status)}")
    names = pd.Series({name: f"`{name}`{' †' * int(told[name])}" for name in cells.index})
    return pd.concat([names.rename("Method"), cells], axis=1).assign(Failed=failed)


def by_size(fits: pd.DataFrame, digits: int = 3) -> pd.DataFrame:
    summary = means(shared_scores(fits, ["n"]), ["n"], digits)
    return side_by_side(summary, "n").add_prefix("n = ")


def held(verdicts: Sequence) -> list[int]:
    return [verdict.claim for verdict in verdicts if verdict.outcome == "holds"]


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items)) or "none"


@table
def verdicts() -> str:
    """Each claim, and under how many readings it holds."""
    rows = pd.read_csv(PUBLISHED / "readings" / "verdicts.csv")
    return "\n".join(
        f"{claim}. {statement} This holds under "
        f"**{outcomes.eq('holds').sum()} of {len(outcomes)}** readings."
        for (claim, statement), outcomes in rows.groupby(["claim", "statement"])["verdict"]
    )


@table
def readings() -> str:
    """How near each reading comes to the paper's account, by the rule in docs/claims.md."""
    fits = scores("readings")
    config = yaml.safe_load((PUBLISHED / "readings" / "config.yaml").read_text("utf-8"))
    judged = judge_readings(fits, config)
    rows = []
    for reading in dict.fromkeys(verdict.reading for verdict in judged):
        roles = {"s2": "s2"} | {b + reading.suffix: b for b in ("ica", "pairwise", "etpia")}
        own = fits[fits["data"] == reading.data].assign(algorithm=fits["algorithm"].map(roles))
        f1 = own.pivot_table("f1", ["network", "n"], "algorithm", sort=False)
        recall = own.pivot_table("recall", "network", "algorithm")
        remarks = {
            "few samples": f1.xs(50, level="n")[["pairwise", "etpia"]].mean().max() < 0.5,
            "many variables": f1.loc["win95pts", ["pairwise", "etpia"]].mean().max() < 0.5,
            "recall": 2 <= (recall.idxmin(axis=1) == "s2").sum() <= 5,
        }
        claims = held([verdict for verdict in judged if verdict.reading == reading])
        true = [name for name, is_true in remarks.items() if is_true]
        answers = [getattr(reading, factor) for factor in FACTORS]
        rows.append(
            dict(zip(["Noise scales", "Data", "Pruner"], answers, strict=True))
            | f1.mean().map("{:.2f}".format).rename("`{}`".format).to_dict()
            | {"Claims that hold": listed(claims), "True remarks": listed(true)}
            | {"Of 8": len(claims) + len(true)}
            | {"Failed": own.dropna(subset="algorithm")["status"].isin(FAILED).sum()}
        )
    return markdown(pd.DataFrame(rows), "---")


@table
def ablation() -> str:
    fits = scores("ablation")
    rows = by_size(fits, 2)
    for name in rows.index.difference(["ica", "pairwise", "etpia"]):
        rows.loc[name, "Claims that hold"] = listed(held(judge_claims(fits, subject=name)))
    return markdown(with_names(rows, fits))


def tuned_beside_default(fits: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """One row for `NAME` and `NAME_tuned`, the best methods first."""
    fits = fits.assign(pair=fits["algorithm"].str.removesuffix("_tuned"))
    best = shared_scores(fits).groupby(["pair", "algorithm"])["f1"].mean().groupby("pair").max()
    pairs = cells.groupby(cells.index.str.removesuffix("_tuned"))
    rows = pairs.agg(lambda both: " → ".join(both.dropna()) or "does not apply")
    return with_names(
        rows.loc[best.sort_values(ascending=False).index], fits.assign(algorithm=fits["pair"])
    )


@table
def field() -> str:
    """The methods that were given every data set. Each column is one set of data sets."""
    fits = scores("field")
    given = fits.groupby("algorithm")["n"].transform("size")
    fits = fits[given == given.max()]
    nodes = fits["network"].map(cache(lambda name: len(load(name))))
    wide = (fits["n"] <= nodes).map({True: ", n ≤ p", False: ""})
    fits = fits.assign(size="n = " + fits["n"].astype(str) + wide)
    fits = fits.iloc[(fits["n"] - (wide != "")).argsort(kind="stable")]
    summary = means(shared_scores(fits, ["size"]), ["size"])
    return markdown(tuned_beside_default(fits, side_by_side(summary, "size")))


@table
def slow_field() -> str:
    """Every method, on the data sets that the slow ones were given too."""
    fits = shared_scores(scores("field"))
    summary = means(fits, ["data"]).set_index("algorithm")
    seconds = summary["seconds"].map("{:.3f}".format)
    cells = pd.DataFrame({"F1 over all n": summary["text"], "CPU seconds a fit": seconds})
    return markdown(tuned_beside_default(fits, cells))


@table
def robustness() -> str:
    fits = scores("robustness")
    ours = means(fits[fits["algorithm"] == OURS], ["data", "n"]).set_index(["data", "n"])
    # Specialists run on fewer networks, and have a table of their own.
    networks = fits.groupby("algorithm")["network"].transform("nunique")
    everywhere = fits[networks == networks.max()]
    theirs = means(everywhere, ["data", "n"]).set_index(["data", "n", "algorithm"])["text"]
    rows: dict[str, dict[str, object]] = {}
    for ratio in error_ratios(everywhere, OURS).itertuples():
        rows.setdefault(ratio.data, {"Data": ratio.data}).update(
            {
                f"`{OURS}`, n = {ratio.n}": ours.loc[(ratio.data, ratio.n), "text"],
                f"Best rival, n = {ratio.n}": (
                    f"`{ratio.rival}` {theirs[ratio.data, ratio.n, ratio.rival]}"
                ),
                f"Error ratio, n = {ratio.n}": ratio_text(ratio._asdict()),
            }
        )
    for data, failed in fits[fits["status"].isin(FAILED)].groupby("data")["algorithm"]:
        rows[data]["Failed"] = listed([f"`{m}` {k}" for m, k in failed.value_counts().items()])
    cells = pd.DataFrame(rows.values())
    return markdown(
        cells.assign(Failed=cells.get("Failed", pd.Series()).reindex(cells.index).fillna(0))
    )


@table
def specialists() -> str:
    fits = scores("robustness")
    networks = fits.groupby("algorithm")["network"].nunique()
    parts = [pd.DataFrame(columns=["Data", "Method"])]
    for name in networks.index[networks < networks.max()]:
        pair = fits[fits["algorithm"].isin([OURS, name])]
        for data, shared in shared_scores(pair).groupby("data"):
            parts.append(with_names(by_size(shared, 2), shared).assign(Data=data))
    return markdown(pd.concat(parts))


@table
def gaussian_skeleton() -> str:
    fits = scores("robustness").query("data == 'Gaussian noise' and algorithm in [@OURS, 'flop']")
    return markdown(with_names(by_size(fits.assign(f1=fits["skeleton_f1"])), fits))


def by_world(experiment: str, score: str) -> str:
    """Networks stay apart, because the slow methods run only on the small one."""
    fits = scores(experiment).query("status != 'inapplicable'")
    worlds = fits.groupby("data", sort=False)[score].count()
    fits = fits[fits["data"].map(worlds) > 0].assign(f1=fits[score])
    rows = []
    for network, of_network in fits.groupby("network", sort=False):
        summary = means(of_network, ["data"])
        failed = summary["failed"].map(lambda count: f" ({count} failed)" * bool(count))
        cells = side_by_side(summary.assign(text=summary["text"] + failed), "data")
        rows.append(with_names(cells, of_network).assign(Network=network.upper()))
    columns = ["Network", "Method", *worlds.index[worlds > 0], "Failed"]
    return markdown(pd.concat(rows)[columns])


@table
def series() -> str:
    return by_world("series", "f1")


@table
def hidden() -> str:
    return by_world("hidden", "f1")


@table
def confounded() -> str:
    return by_world("hidden", "confounded_f1")


@table
def dense() -> str:
    fits = scores("dense")
    fits = fits.assign(size=fits["data"] + ", n = " + fits["n"].map("{:,}".format))
    return markdown(tuned_beside_default(fits, side_by_side(means(fits, ["size"]), "size")))


@table
def scaling() -> str:
    fits = scores("scaling")
    summary = means(shared_scores(fits, ["network"]), ["network"])
    text = summary["f1"].map("{:.2f}".format) + summary["seconds"].map(" in {:.2g} s".format)
    cells = side_by_side(summary.assign(text=text), "network")
    return markdown(
        with_names(cells.rename(columns=lambda name: f"p = {int(name.split('-')[1]):,}"), fits)
    )


def real_families() -> pd.DataFrame:
    fits = shared_scores(scores("real"), ["network"])
    return fits.assign(family=fits["network"].map(cache(lambda name: load_table(name).family)))


@table
def real() -> str:
    fits = real_families()
    f1 = side_by_side(means(fits, ["family"]), "family", "f1")
    f1 = f1.assign(Mean=f1.mean(axis=1, skipna=False)).sort_values("Mean", ascending=False)
    return markdown(with_names(f1.map("{:.2f}".format, na_action="ignore"), fits))


@table
def losses() -> str:
    """Every published setting in which some rival's mean F1 is above ours."""
    settings = {
        "field": (scores("field"), ["network", "n"]),
        "robustness": (scores("robustness"), ["data", "n"]),
        "scaling": (scores("scaling"), ["network", "n"]),
        "real": (real_families(), ["family", "n"]),
    }
    for experiment in ["series", "hidden", "protocols", "dense"]:
        fits = scores(experiment)
        world = fits["data"] + " on " + fits["network"]
        settings[experiment] = fits.assign(world=world), ["world", "n"]
    rows = [
        (
            *(f"{experiment}: {lost[by[0]]}, n = {lost['n']}", f"{lost['f1']:.3f}"),
            *(f"`{lost['rival']}` {lost['rival_f1']:.3f}", ratio_text(lost), lost["data_sets"]),
        )
        for experiment, (fits, by) in settings.items()
        for lost in error_ratios(fits, OURS, by).query("error_ratio > 1").to_dict("records")
    ]
    columns = ["Setting", f"`{OURS}`", "Best rival", "Error ratio", "Data sets"]
    return markdown(pd.DataFrame(rows, columns=columns))


@table
def calibration() -> str:
    """In every published experiment that has `annealed`'s probabilities."""
    rows = []
    for file in sorted(PUBLISHED.rglob("calibration.csv"), key=lambda file: file.parts[::-1]):
        bins = pd.read_csv(file, dtype={"n": str}).query("algorithm == @OURS and n == 'all'")
        totals = {"ece": "first", "sure": "first", "sure_wrong": "first", "pairs": "sum"}
        kinds = bins.groupby("data").agg(totals)
        wrong = kinds["sure_wrong"] / kinds["sure"]
        rows.append(
            (
                f"`{'extended' if file.parent == PUBLISHED else file.parent.name}`",
                f"{(kinds['ece'] * kinds['pairs']).sum() / kinds['pairs'].sum():.3f}",
                f"{kinds['sure_wrong'].sum() / kinds['sure'].sum():.1%} of {kinds['sure'].sum():,}",
                f"{wrong.idxmax()}: {wrong.max():.1%}" * (len(kinds) > 1),
            )
        )
    columns = ["Experiment", "Calibration error", "Wrong at 0.9 or more", "The worst kind of data"]
    return markdown(pd.DataFrame(rows, columns=columns))


@table
def protocols() -> str:
    """The numbers that other papers published, beside our run of that method and of ours."""
    rows, place = pd.read_csv(PUBLISHED / "protocols" / "published.csv"), ["network", "n", "score"]
    ours = rows[rows["algorithm"] == OURS].set_index(["protocol", *place])["ours"]
    lines = [
        (
            *(f"{row.protocol}: `{row.network}`, n = {row.n:,}", SCORES[row.score].title),
            f"{row.published_method} {row.published}",
            "not run" if isnan(row.ours) else f"`{row.algorithm}` {row.ours:.2f}",
            f"{ours[row.protocol, row.network, row.n, row.score]:.2f}",
        )
        for row in rows.dropna(subset="published").itertuples()
    ]
    columns = ["Protocol", "Score", "As published", "Our run of it", f"`{OURS}`"]
    return markdown(pd.DataFrame(lines, columns=columns))


@table
def speed() -> str:
    return markdown(pd.read_csv(PUBLISHED / "speed.csv").drop(columns="section"), "---")


def main(check: bool = False) -> None:
    for page in [ROOT / "README.md", PUBLISHED / "README.md", *ROOT.glob("docs/*.md")]:
        old = page.read_text("utf-8")
        new = re.sub(
            r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
            lambda found: f"{found[1]}{TABLES[found[2]]()}\n{found[3]}",
            old,
            flags=re.DOTALL,
        )
        if new != old and check:
            sys.exit(f"{page.relative_to(ROOT)} has an outdated table: run scripts/tables.py.")
        if new != old:
            page.write_text(new, "utf-8")


if __name__ == "__main__":
    main(check="--check" in sys.argv)
