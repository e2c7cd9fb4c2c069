"""Network file formats, told apart by their content and not by their names."""

import re

from ..errors import NetworkError
from ..structure import Structure
from .blocks import read_bif, read_net
from .dot import read_dot
from .markup import read_xml
from .model_string import read_model_string
from .tables import read_table
from .tetrad import read_tetrad

_GAP = r"(?:\s++|(?://|[%#])[^\n]*+|/\*.*?\*/)*+"
_NAMED_BLOCK = rf'\b{_GAP}(?:"(?:[^"\\]++|\\.)*+"|[^{{"\n]*+){_GAP}\{{'
# How each format starts, after any comments.
_STARTS = (
    (rf"(?:network|variable){_NAMED_BLOCK}|belief\s+network\b", read_bif),
    (rf"net{_GAP}\{{", read_net),
    (rf"(?:strict\s+)?(?:di)?graph{_NAMED_BLOCK}", read_dot),
    (r"<[?!a-z]", read_xml),
    (r"graph nodes:", read_tetrad),
    (r"""(?:\[1\]\s+)?["']?\[""", read_model_string),
)


def parse(text: str) -> Structure:
    """The DAG that a network file describes."""
    if not text or text.isspace():
        raise NetworkError("The file is empty.")
    for start, reader in _STARTS:
        if re.match(f"{_GAP}(?:{start})", text, re.IGNORECASE | re.DOTALL):
            return reader(text)
    return read_table(text)
