"""`--dry-run`: the resolved config, and what a run would compute."""

from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import yaml

from .execution import missing_jobs
from .plan import Plan
from .store import FILE_NAME, reading


def preview(plan: Plan, folder: Path) -> str:
    layout = plan.layout
    with reading(folder) if (folder / FILE_NAME).exists() else nullcontext() as store:
        missing = Counter(job.algorithm for job in missing_jobs(layout, store))
    width = max(map(len, [*plan.methods, "method"]))
    lines = [f"{'method':{width}}  {'fits':>9}  {'to compute':>10}"]
    for name in plan.methods:
        fits = sum(cell.repetitions.get(name, 0) for cell in layout.cells)
        lines.append(f"{name:{width}}  {fits:9}  {missing[name]:10}")
    config = yaml.safe_dump(
        layout.config, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    total = f"{missing.total()} of {layout.size} fits would be computed, into {folder}."
    return "\n".join([config, *lines, "", total])
