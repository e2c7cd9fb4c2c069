"""Network file formats, told apart by their content."""

from ..structure import Structure
from .blocks import read_bif


def parse(text: str) -> Structure:
    """The DAG that a network file describes."""
    return read_bif(text)
