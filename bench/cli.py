"""The command line. Each command's module is imported only when that command runs."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from .commands.discover import add_arguments, add_table_arguments
from .errors import InputError, unknown

_KEYS = (
    "experiment, networks, sample_sizes, repetitions, algorithms, seed, jobs, timeout, scheduler, "
    "data.SETTING, methods.NAME.params.PARAMETER; for example repetitions=5 'sample_sizes=[50,100]'"
)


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
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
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
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, declare, summary in (
        ("run", _run, "run a sweep; by default the paper's experiment"),
        ("plot", _plot, "make figures, tables and the report again from stored results"),
        ("check", _check, "fit again, and fail if F1 has moved from a baseline"),
        ("export", _export, "write a sweep's data sets and true graphs as CSV"),
        ("networks", _networks, "describe networks, or print one's edges"),
        ("discover", add_arguments, "find the causal graph in your own table"),
    ):
        declare(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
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
        "--dry-run", action="store_true", help="show the config and what would be computed"
    )
    _data_arguments(parser)


def _plot(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the folder of a run")


def _check(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--baseline", metavar="DIR", help="your own stored run; default: the published results"
    )
    parser.add_argument(
        "--tolerance",
        type=float,
        metavar="F1",
        help="how far a mean F1 may move; default: each method's own setting",
    )
    _overrides(parser)


def _export(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", required=True)
    _data_arguments(parser)


def _networks(parser: ArgumentParser) -> None:
    parser.add_argument("sources", metavar="NAME_OR_FILE", nargs="*", help="default: Table 1")
    parser.add_argument("--edges", action="store_true", help="print a source,target CSV")


def _data_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--network", metavar="FILE", action="append", default=[], help="add a network"
    )
    _overrides(parser)
    tables = parser.add_argument_group("real tables")
    for flag, summary in ("--table", "add a table to subsample"), ("--truth", "its true graph"):
        tables.add_argument(flag, metavar="FILE", action="append", default=[], help=summary)
    add_table_arguments(parser)


def _overrides(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config-dir", metavar="DIR", help="your algorithm/NAME.yaml and experiment/NAME.yaml"
    )
    parser.add_argument("overrides", metavar="key=value", nargs="*", help=_KEYS)
