"""`run`: a sweep, or with `--dry-run` what it would compute."""

from argparse import Namespace
from typing import Any

from ..analysis.scores import FAILED
from ..api import run_and_report, view_of
from ..config.request import Request
from ..errors import InputError
from ..networks import TABLES
from ..sweep.plan import make_plan
from ..sweep.running import preview
from .discover import table_options


def main(args: Namespace) -> int:
    view = view_of(args.metric, args.x, args.style, args.svg)
    plan = make_plan(request_from(args), refit=args.refit)
    folder = plan.folder(args.out)
    if args.dry_run:
        print(preview(plan, folder))
        return 0
    try:
        results, text = run_and_report(plan, folder, view)
    except KeyboardInterrupt:
        raise KeyboardInterrupt("Finished fits are stored: the same command goes on.") from None
    print(text)
    others = plan.beside.methods if plan.beside else {}
    return int(any(fit.status in FAILED and fit.algorithm not in others for fit in results.fits))


def request_from(args: Namespace) -> Request:
    """From the arguments of `run`, or of `export`, which has no methods."""
    named = [] if len(args.table) == len(args.truth) else [t for t in args.table if t in TABLES]
    files = [table for table in args.table if table not in named]
    if len(files) != len(args.truth):
        raise InputError(
            "Give each --table FILE its --truth FILE, in the same order. "
            "Only the tables that `python -m bench networks` lists need none."
        )
    options = {name: value for name, value in table_options(args).items() if value}
    if options and not files:
        raise InputError(f"--{next(iter(options)).replace('_', '-')} needs a --table FILE.")
    pairs = zip(files, args.truth, strict=True)
    tables = [{"file": file, "truth": truth, **options} for file, truth in pairs]
    values: dict[str, Any] = {"tables": {name: {} for name in named}} if named else {}
    if args.simulator:
        values["data"] = {"simulator": args.simulator}
    if beside := getattr(args, "beside", None):
        values["beside"] = beside
    methods = getattr(args, "algorithm", [])
    return Request(
        args.overrides, methods, args.network, tables, args.config_dir, values, args.config
    )
