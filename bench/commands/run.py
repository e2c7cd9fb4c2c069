"""`run`: a sweep. Nothing heavy is imported until it is known that there is work to do."""

from argparse import Namespace
from pathlib import Path

from ..sweep.forking import use_one_thread
from ..sweep.request import Request
from ..sweep.stamp import Stamp
from .sweep_arguments import request_from


def main(args: Namespace) -> int:
    request = request_from(args, args.algorithm)
    folder = request.folder(args.out)
    stamp = Stamp(request, folder)
    if not args.dry_run and (text := stamp.closing_text()):
        print("Nothing has changed since this run finished.", text, sep="\n\n")
        return 0
    use_one_thread()
    return _dry_run(request, folder) if args.dry_run else _run(request, folder, stamp)


def _dry_run(request: Request, folder: Path) -> int:
    from ..sweep.plan import make_plan
    from ..sweep.preview import preview

    print(preview(make_plan(request), folder))
    return 0


def _run(request: Request, folder: Path, stamp: Stamp) -> int:
    from ..sweep.locking import locked
    from ..sweep.plan import make_plan
    from ..sweep.running import run_sweep

    plan = make_plan(request)
    stamp.watch(plan.input_files())
    with locked(folder):
        try:
            results, text = run_sweep(plan, folder)
        except KeyboardInterrupt:
            raise KeyboardInterrupt("Finished fits are stored: the same command goes on.") from None
        failed = any(fit.status != "ok" for fit in results.fits)
        if not failed:
            stamp.save(text)
    print(text)
    return int(failed)
