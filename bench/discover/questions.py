"""The few facts that would settle the most directions, and a knowledge file that offers them."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

import pandas as pd
import yaml

from ..algorithms import SURE, Knowledge
from ..tables.wording import counted, listed

_MOST = 5
_MEANINGS = {
    "exogenous": "nothing in the table causes these",
    "sinks": "these cause nothing in the table",
    "required": "[cause, effect]",
    "forbidden": "[cause, effect] that cannot be",
    "tiers": "lists of columns, earliest first",
}


class Question(NamedTuple):
    """Any one of the `answers`, each a key and an entry of a knowledge file, settles the links."""

    text: str
    column: str
    others: list[str]
    answers: list[tuple[str, Any]]

    def __str__(self) -> str:
        if len(self.others) == 1:
            return self.text
        count = counted(len(self.others), "direction")
        return f"{self.text} That would settle {count}, with {listed(self.others, 6)}."


def questions(edges: pd.DataFrame, names: list[str], known: Knowledge) -> list[Question]:
    """Greedily, the column with the most open links that is not known to be cause and effect."""
    rules, place = known.constraints(names), {name: k for k, name in enumerate(names)}
    edges = edges[edges["source"] != edges["target"]]
    categories = set(edges["source"][edges["form"] == "category"])
    causes, effects = set(categories), set()
    links: dict[str, list[str]] = defaultdict(list)
    columns = edges[["source", "target", "lag", "sure", "direction", "link_confidence"]]
    for source, target, lag, sure, direction, link in columns.itertuples(index=False):
        back = place[source], place[target]
        is_known = not rules.allowed[back] or rules.precedes[back[::-1]]
        if sure or (is_known and direction != "assumed"):
            causes.add(source)
            effects.add(target)
        elif not lag and link >= SURE and target not in links[source]:
            links[source].append(target)
            links[target] += [source] * (source not in categories)

    def reach(name: str) -> int:
        return min(len(links[name]), 1) if name in causes & effects else len(links[name])

    asked: list[Question] = []
    while len(asked) < _MOST and reach(name := max(links, key=reach, default="")):
        others = links[name][: reach(name)]
        asked.append(_question(name, others, name in categories, name in causes, name in effects))
        for other in others:
            links[name].remove(other)
            links[other] = [rest for rest in links[other] if rest != name]
    return asked


def _question(name: str, others: list[str], category: bool, cause: bool, effect: bool) -> Question:
    if len(others) == 1 and not category:
        text = f"Does {name} cause {others[0]}, or the reverse?"
        answers = [("required", [name, others[0]]), ("required", [others[0], name])]
        return Question(text, name, others, answers)
    offered = {"exogenous": "caused by no other column"} if not effect else {}
    offered |= {"sinks": "a cause of no other column"} if not cause else {}
    text = f"Is {name} {', or '.join(offered.values())}?"
    return Question(text, name, others, [(key, name) for key in offered])


def knowledge_text(asked: list[Question], known: Knowledge) -> str:
    """What was known, and each answer as a comment. Unedited, it adds nothing."""
    lines = [
        "# Delete the # before each entry that you know to be true from outside this table.",
        "# Then run discover again, and give this file to --knowledge.",
    ]
    for key, meaning in _MEANINGS.items():
        lines += ["", f"{key}:  # {meaning}"]
        for position, entry in enumerate(getattr(known, key)):
            unlinked = key == "tiers" and position in known.unlinked_tiers
            lines.append(f"  - {'unlinked: ' * unlinked}{_entry(entry)}")
        lines += [
            f"#  - {_entry(entry)}  # settles {counted(len(question.others), 'direction')}"
            for question in asked
            for kind, entry in question.answers
            if kind == key
        ]
    return "\n".join([*lines, ""])


def _entry(entry: Any) -> str:
    is_name = isinstance(entry, Hashable) and not isinstance(entry, tuple)
    value = str(entry) if is_name else [str(name) for name in entry]
    style: dict[str, Any] = {
        "default_style": '"',
        "default_flow_style": True,
        "width": float("inf"),
    }
    return str(yaml.safe_dump(value, allow_unicode=True, **style)).strip()
