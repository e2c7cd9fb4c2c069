"""bnlearn's model strings: `[A][B|A][C|A:B]`."""

import re

from ..errors import NetworkError, excerpt
from ..limits import check_size
from ..structure import Arc, Structure, dag

_PRINTED_BY_R = re.compile(r"""(?:\[1\]\s+)?(["'])(.*)\1""", re.DOTALL)
_FAMILY = re.compile(r"\s*+\[([^\[\]|]++)(?:\|([^\[\]|]++))?\]")


def read_model_string(text: str) -> Structure:
    """One model string, bare or in quotes, on any number of lines."""
    text = text.strip()
    if quoted := _PRINTED_BY_R.fullmatch(text):
        text = quoted[2].strip()
    nodes: list[str] = []
    arcs: list[Arc] = []
    position = 0
    while family := _FAMILY.match(text, position):
        child, parents = family[1].strip(), family[2].split(":") if family[2] else []
        check_size(len(nodes) + 1, len(arcs) + len(parents))
        nodes.append(child)
        arcs += [(parent.strip(), child) for parent in parents]
        position = family.end()
    if position < len(text):
        raise NetworkError(f"Not a whole bnlearn model string, at {excerpt(text[position:])}.")
    # A JSON list would otherwise pass for one node with an odd name.
    if len(nodes) == 1 and not re.fullmatch(r"[\w.]+", nodes[0]):
        raise NetworkError(f"Not a bnlearn model string: {excerpt(text)}.")
    return dag(nodes, arcs)
