"""`discover`: the causal graph in a user's table."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from ..errors import InputError

_TABLE_OPTIONS = (
    "columns exclude categories drop_incomplete header separator decimal encoding sheet"
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help="CSV, TSV, text, xlsx, Parquet, Stata or npy; or a real table, such as sachs",
    )
    add("--out", metavar="DIR", help="default: results/discover/NAME, after the file")
    add(
        "--algorithm", metavar="NAME", default="annealed", help="or FILE.py:Name; default: annealed"
    )
    add(
        "--param",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a parameter of the method, such as alpha=0.01",
    )
    add("--config-dir", metavar="DIR", help="your algorithm/NAME.yaml files")
    add("--knowledge", metavar="FILE", help="what you know, in YAML or as Tetrad saves it")
    add(
        "--truth",
        metavar="FILE",
        help="a graph to score against: a file, or the name of a network or real table",
    )
    add(
        "--lags",
        metavar="N",
        type=_lags,
        help="earlier rows that may be causes, or auto; default: auto for our methods, else none",
    )
    add(
        "--resamples",
        metavar="N",
        type=int,
        default=100,
        help="bootstrap fits, for methods without probabilities; default: 100; 0 for none",
    )
    add("--seed", metavar="N", type=int, default=0, help="default: 0")
    add("--jobs", metavar="N", type=int, default=-1, help="default: all cores, where that pays")
    add_table_arguments(parser)


def add_table_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add("--columns", metavar="A,B", action="append", help="use only these columns")
    add("--exclude", metavar="A,B", action="append", help="leave these columns out")
    add("--categories", metavar="A,B", action="append", help="read these columns as categories")
    add("--drop-incomplete", action="store_true", help="drop the rows with missing cells")
    add("--header", metavar="LINE", type=_header, help="the line with the column names, or none")
    add("--separator", metavar="NAME", help="comma, semicolon, tab, space or bar")
    add("--decimal", metavar="MARK", help="point or comma")
    add("--encoding", metavar="NAME", help="such as cp1252, if names come out garbled")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def table_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `read_table`."""
    return {name: getattr(args, name) for name in _TABLE_OPTIONS.split()}


def main(args: Namespace) -> int:
    from ..discover import discover
    from ..methods.method import FitError

    out = args.out or Path("results", "discover", Path(args.file).stem)
    try:
        found = discover(
            args.file,
            out,
            algorithm=args.algorithm,
            params=_params(args.param),
            config_dir=args.config_dir,
            knowledge=args.knowledge,
            truth=args.truth,
            lags=args.lags,
            resamples=args.resamples,
            seed=args.seed,
            jobs=args.jobs,
            progress=sys.stderr.isatty(),
            **table_options(args),
        )
    except FitError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    print(f"{found}\n\nThe files are in {out}; start with report.html.")
    return 0


def _lags(text: str) -> int | str:
    if text.lower() != "auto" and not text.isdecimal():
        raise ArgumentTypeError(f"give a number from 0 up or auto, not '{text}'")
    return int(text) if text.isdecimal() else "auto"


def _header(text: str) -> int | str:
    if text.lower() != "none" and not text.isdecimal():
        raise ArgumentTypeError(f"give a line number or none, not '{text}'")
    return int(text) if text.isdecimal() else "none"


def _params(settings: list[str]) -> dict[str, Any]:
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException
    from yaml import YAMLError

    params: dict[Any, Any] = {}
    for setting in settings:
        if "=" not in setting[1:]:
            raise InputError(f"--param takes NAME=VALUE, not '{setting}'.")
        try:
            params.update(OmegaConf.to_container(OmegaConf.from_dotlist([setting])))  # type: ignore[arg-type]
        except (YAMLError, OmegaConfBaseException) as error:
            raise InputError(f"The value in --param {setting} is not valid YAML.") from error
    return params
