"""The networks that have a name: bnlearn's, and the random families."""

import re

PAPER_NETWORKS = ("alarm", "mildew", "barley", "hepar2", "win95pts", "hailfinder")
BNLEARN = (
    "alarm", "andes", "asia", "barley", "cancer", "child", "diabetes", "earthquake",
    "hailfinder", "hepar2", "insurance", "link", "mildew", "munin", "munin1", "munin2",
    "munin3", "munin4", "pathfinder", "pigs", "sachs", "survey", "water", "win95pts",
)  # fmt: skip
RANDOM_NAME = re.compile(r"(er|sf)-(\d{1,9})-(\d{1,9}(?:\.\d+)?)", re.IGNORECASE)


def is_random(name: object) -> bool:
    """Whether this names a family such as `er-50-4`, whose graph depends on the seed."""
    return isinstance(name, str) and RANDOM_NAME.fullmatch(name) is not None
