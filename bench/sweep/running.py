"""A whole sweep: fit what is missing, store it, and write the outputs."""

from pathlib import Path

from .. import report
from ..records import Results
from .execution import fitting, missing_jobs, worker_count
from .plan import Plan
from .store import writing


def run_sweep(plan: Plan, folder: Path, progress: bool = True) -> tuple[Results, str]:
    """The results and the terminal's closing text. The caller holds the folder's lock."""
    report.check_outputs(folder, list(plan.sources))
    results = fill_store(plan, folder, progress)
    return results, report.write_outputs(results, folder, jobs=worker_count(plan))


def fill_store(plan: Plan, folder: Path, progress: bool = True) -> Results:
    layout = plan.layout
    cell_keys = {(cell.network, cell.data, cell.n): cell.key for cell in layout.cells}
    with writing(folder) as store:
        with fitting(plan, missing_jobs(layout, store), progress) as batches:
            store.begin(layout)
            for outcomes in batches:
                store.add(
                    (cell_keys[fit.key[:3]], layout.method_keys[fit.algorithm], data_set, fit)
                    for data_set, fit in outcomes
                )
        return store.results(layout)
