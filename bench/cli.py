"""The command line. Each command's module is imported only when that command runs."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from itertools import product
from typing import NoReturn

from . import __version__
from .commands.discover import add_arguments, add_table_arguments
from .errors import InputError, unknown
from .workers.forking import use_one_thread

_KEYS = (
    "experiment, networks, sample_sizes, repetitions, algorithms, seed, jobs, timeout, scheduler, "
    "data.SETTING, tables, methods.NAME.params.PARAMETER, methods.NAME.grid.PARAMETER; "
    "for example repetitions=5 'sample_sizes=[50,100]'"
)
_LISTS = (
    "A run covers every combination by itself: give lists, such as 'sample_sizes=[50,100]' or "
    "'data.noise=[laplace,uniform]', and for a method's parameters a grid, such as "
    "'methods.s2.grid.alpha=[0.01,0.05]'."
)
# What Hydra's own options are called here.
_HYDRA = {
    ("-m", "--multirun"): _LISTS,
    ("-c", "--cfg", "--resolve", "-i", "--info"): "`run --dry-run` prints the resolved config.",
    ("-cn", "--config-name"): "Use experiment=NAME, or --config FILE.",
    ("-cp", "--config-path", "-cd"): "Use --config-dir DIR.",
    ("hydra.run.dir", "hydra.sweep.dir"): "Use --out DIR.",
    ("hydra/launcher",): "Use jobs=N on this machine, or scheduler=ADDRESS on a cluster.",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done; 1 fits failed or a check fell short; 2 bad input."""
    if argv is None:
        # The process is ours. Collecting garbage among the libraries' objects, as they are
        # imported and again at the exit, would take a third of a small run's time.
        gc.set_threshold(30_000)
        atexit.register(gc.freeze)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):  # Windows gives a file or a pipe its code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        if args.command in ("run", "plot", "check"):
            use_one_thread()
        status: int = import_module(f"bench.commands.{args.command}").main(args)
        sys.stdout.flush()
    except KeyboardInterrupt as interruption:
        print(f"\nInterrupted. {interruption}".rstrip(), file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        if not _is_the_users_to_fix(error):
            raise
        print(f"Error: {error}", file=sys.stderr)
        return 2
    return status


def _is_the_users_to_fix(error: Exception) -> bool:
    from . import algorithms, networks

    known = isinstance(error, InputError | networks.NetworkError | OSError)
    return known or isinstance(error, algorithms.DataError)  # only this one imports NumPy


def _parse(argv: list[str]) -> Namespace:
    parser = _Parser(
        prog="lingam-bench", description="Benchmarks of linear non-Gaussian causal discovery."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, declare, summary in (
        ("run", _run, "run a sweep; by default the paper's experiment"),
        ("plot", _plot, "make figures, tables and a report from one or more stored runs"),
        ("check", _check, "fit again, and fail if F1 has moved from a baseline"),
        ("export", _export, "write a sweep's data sets and true graphs as CSV"),
        ("networks", _networks, "describe networks, or print one's edges"),
        ("discover", add_arguments, "find the causal graph in your own table"),
    ):
        declare(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    for word, (options, advice) in product(argv, _HYDRA.items()):
        if (option := word.partition("=")[0]) in options:
            raise InputError(f"Hydra's {option} is not used here. {advice}")
    if not argv or argv[0].startswith("-"):
        return parser.parse_args(argv or ["--help"])
    if argv[0] not in commands.choices:
        raise unknown("command", argv[0], commands.choices)
    # Only a parser without subcommands lets flags and overrides mix.
    command = commands.choices[argv[0]]
    args, strays = command.parse_known_intermixed_args(argv[1:], Namespace(command=argv[0]))
    if flags := [stray.partition("=")[0] for stray in strays if stray.startswith("-")]:
        raise _unknown_flag(flags[0], command, takes_keys="overrides" in args)
    if strays:
        command.error(f"too many arguments: {' '.join(strays)}")
    return args


def _unknown_flag(flag: str, command: ArgumentParser, takes_keys: bool) -> InputError:
    flags = [word.strip("[]") for word in command.format_usage().split() if "--" in word]
    keys = [f"{key}=…" for key in _KEYS.split(", ") if takes_keys and key.isidentifier()]
    return unknown("option", flag, ["--help", *flags, *keys])


def _run(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="default: results/EXPERIMENT")
    parser.add_argument(
        "--algorithm",
        metavar="FILE.py:Name",
        action="append",
        default=[],
        help="add a method: a class or function in a file or module, or a name",
    )
    parser.add_argument(
        "--beside",
        metavar="RUN",
        help="fit only your methods, on the data sets of a published run (such as field) or of a "
        "results folder, and show them beside its methods",
    )
    parser.add_argument(
        "--refit", metavar="NAME", action="append", default=[], help="ignore a method's stored fits"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="show the config and what would be computed"
    )
    _data_arguments(parser)
    _view_arguments(parser)


def _plot(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="DIR", nargs="+", help="a results folder, or a published run's name")
    add("--out", metavar="DIR", help="write there, and not into DIR; needed to join several")
    add("--list", action="store_true", help="list the sweeps that the folder holds")
    add("--sweep", metavar="N", type=int, help="one from that list; default: the newest")
    _view_arguments(parser)


def _check(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--baseline", metavar="DIR", help="a results folder; default: the published results"
    )
    parser.add_argument(
        "--tolerance",
        type=float,
        metavar="F1",
        help="how far a mean F1 may move; default: each method's own setting",
    )
    parser.add_argument("--only-drops", action="store_true", help="let F1 rise by any amount")
    _overrides(parser)


def _export(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", required=True)
    _data_arguments(parser)


def _networks(parser: ArgumentParser) -> None:
    parser.add_argument("sources", metavar="NAME_OR_FILE", nargs="*", help="default: Table 1")
    parser.add_argument("--edges", action="store_true", help="print a source,target CSV")


def _data_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--network", metavar="FILE", action="append", default=[], help="add a network")
    add("--simulator", metavar="FILE.py:name", help="name(truth, n, rng) makes the data")
    add("--config", metavar="FILE", help="an experiment file, or the config.yaml of a run")
    _overrides(parser)
    tables = parser.add_argument_group("real tables")
    for flag, summary in (
        ("--table", "add a table to subsample: a file, or a name such as light-tunnel"),
        ("--truth", "the true graph of a table that is a file"),
    ):
        tables.add_argument(flag, metavar="FILE", action="append", default=[], help=summary)
    add_table_arguments(parser)


def _view_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("figures and tables").add_argument
    add(
        "--metric",
        metavar="NAME",
        default="f1",
        help="the score to show: a column of scores.csv, or FILE.py:name for name(truth, estimate)",
    )
    add("--x", metavar="AXIS", help="n, nodes, degree, a data setting or a grid's parameter")
    add("--style", metavar="NAME", help="a matplotlib style or style file, or matplotlibrc")
    add("--svg", action="store_true", help="write the figures as SVG too")


def _overrides(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config-dir", metavar="DIR", help="your algorithm/NAME.yaml and experiment/NAME.yaml"
    )
    parser.add_argument("overrides", metavar="key=value", nargs="*", help=_KEYS)
