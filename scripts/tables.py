"""Write the docs' tables from results/published/. With --check, fail if any is out of date.

A table stands between `<!-- table: NAME -->` and `<!-- end -->` in a Markdown file.
"""

import re
import sys
from functools import cache
from pathlib import Path

import pandas as pd

from bench.analysis import judge_claims
from bench.networks import PAPER_NETWORKS

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED = ROOT / "results" / "published"
RIVALS = ["s2", "pairwise", "ica", "flop"]


@cache
def scores(experiment):
    file = "scores.csv" if experiment == "extended" else f"{experiment}/scores.csv.gz"
    return pd.read_csv(PUBLISHED / file)


def markdown(table, numbers="{:.3f}", align="--:"):
    def text(cell):
        return (
            "" if pd.isna(cell) else numbers.format(cell) if isinstance(cell, float) else str(cell)
        )

    rows = [list(table.columns), *table.to_numpy(object)]
    lines = ["| " + " | ".join(map(text, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" + f"|{align}" * (table.shape[1] - 1) + "|", *lines[1:]])


def by_method(fits, columns, header, time=True):
    """Mean F1 with a row for each method, beside all that a reader needs to weigh it."""
    table = fits.pivot_table("f1", "algorithm", columns, sort=False)
    table.columns = [header(column) for column in table.columns]
    methods = fits.groupby("algorithm")
    if time:
        ran = fits[fits["status"] != "error"].groupby("algorithm")
        table["Seconds"] = ran["seconds"].mean().map("{:.3f}".format)
    table["Repetitions"] = methods["repetition"].max() + 1
    table["Failed"] = methods["status"].agg(lambda s: f"{(s != 'ok').sum()}/{len(s)}")
    told = methods["told"].count()
    table.insert(0, "Method", [f"`{name}`{' †' * bool(told[name])}" for name in table.index])
    return table


def by_size(experiment, time=True):
    return by_method(scores(experiment), "n", "n = {}".format, time)


def headline():
    return markdown(by_size("extended").drop(columns="Repetitions"))


def verdicts():
    table = pd.read_csv(PUBLISHED / "verdicts.csv")
    claims = table["claim"].astype(str) + ". " + table["statement"]
    return markdown(
        pd.DataFrame({"The paper's claim": claims, "Verdict": table["verdict"]}), align="---"
    )


def field():
    table = by_size("field")
    return markdown(table.loc[table.filter(like="n = ").mean(axis=1).sort_values().index[::-1]])


def ablation():
    table = by_size("ablation", time=False).drop(columns="Repetitions")
    for name in table.index.difference(["ica", "pairwise", "etpia"]):
        claims = judge_claims(scores("ablation"), subject=name)
        held = [str(verdict.claim) for verdict in claims if verdict.outcome == "holds"]
        table.loc[name, "Claims that hold"] = ", ".join(held) or "none"
    return markdown(table)


def robustness():
    fits = scores("robustness")
    paper = fits[fits["data"] == "paper"]
    groups = [(name, part) for name, part in fits.groupby("data", sort=False)]
    others = paper[~paper["network"].isin(PAPER_NETWORKS)]
    groups += [(f"paper, `{name}` only", part) for name, part in others.groupby("network")]
    rows = []
    for name, part in groups:
        for n, cell in part.groupby("n"):
            f1 = cell.groupby("algorithm", sort=False)["f1"].mean()
            share = (1 - f1["annealed"]) / (1 - f1[RIVALS].max())
            failed = int((cell["status"] != "ok").sum())
            rows.append(
                {
                    "Data": name,
                    "n": n,
                    **f1.rename("`{}`".format),
                    "Error ratio": share,
                    "Failed": failed,
                }
            )
    return markdown(pd.DataFrame(rows), "{:.2f}")


def gaussian_skeleton():
    fits = scores("robustness").query(
        "data == 'Gaussian noise' and algorithm in ['annealed', 'flop']"
    )
    return markdown(by_method(fits.assign(f1=fits["skeleton_f1"]), "n", "n = {}".format, False))


def scaling():
    fits = scores("scaling")
    fits = fits.assign(nodes=fits["network"].str.split("-").str[1].astype(int))
    table = by_method(fits, "nodes", "p = {:,}".format, time=False)
    times = fits[fits["status"] != "error"].pivot_table("seconds", "algorithm", "nodes")
    for nodes in times:
        column = f"p = {nodes:,}"
        table[column] = table[column].map("{:.2f}".format, na_action="ignore") + times[nodes].map(
            " in {:.3g} s".format, na_action="ignore"
        )
    return markdown(table)


def real():
    table = by_method(
        scores("real"), ["network", "n"], lambda key: "{}, {} random".format(*key), False
    )
    first = pd.read_csv(PUBLISHED / "real" / "first-rows.csv", index_col="algorithm")
    for place, ((name, n), rows) in enumerate(first.groupby(["table", "n"], sort=False)):
        table.insert(
            place + 1,
            f"{name}, first {n:,}",
            rows["f1"].astype(object).mask(rows["status"] != "ok", "failed"),
        )
    return markdown(table, "{:.2f}")


def calibration():
    table = pd.read_csv(PUBLISHED / "calibration.csv", dtype={"n": str})
    errors = table.groupby("n", sort=False)["ece"].first().rename("n = {}".format)
    return markdown(pd.DataFrame([{"": "Expected calibration error", **errors}]))


def speed():
    return markdown(pd.read_csv(PUBLISHED / "speed.csv").drop(columns="section"), align="---")


TABLES = [
    headline,
    verdicts,
    field,
    ablation,
    robustness,
    gaussian_skeleton,
    scaling,
    real,
    calibration,
    speed,
]


def main(check=False):
    makers = {table.__name__: table for table in TABLES}
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        old = page.read_text("utf-8")
        new = re.sub(
            r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
            lambda found: f"{found[1]}{makers[found[2]]()}\n{found[3]}",
            old,
            flags=re.DOTALL,
        )
        if new != old and check:
            sys.exit(f"{page.name} differs from results/published/: run scripts/tables.py.")
        if new != old:
            page.write_text(new, "utf-8")


if __name__ == "__main__":
    main(check="--check" in sys.argv)
