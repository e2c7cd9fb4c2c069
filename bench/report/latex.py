"""Tables as LaTeX that needs only booktabs."""

import re
import unicodedata
from collections.abc import Iterable

from .means import Cell, MeansTable

_MOST_COLUMNS = 6
_FLOATS_IN_A_ROW = 12  # LaTeX gives up when too many wait for a place
_SYMBOLS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    "·": r"$\cdot$",
    "×": r"$\times$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "±": r"$\pm$",
    "→": r"$\to$",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "†": r"$^\dagger$",
    "²": "$^2$",
    "–": "--{}",
    "−": "$-$",
    "’": "'",
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def latex(tables: Iterable[MeansTable]) -> str:
    floats = [_float(part) for table in tables for part in table.parts(_MOST_COLUMNS)]
    for index in range(_FLOATS_IN_A_ROW, len(floats), _FLOATS_IN_A_ROW):
        floats[index] = "\\clearpage\n" + floats[index]
    return "% Needs \\usepackage{booktabs}.\n" + "\n".join(floats)


def escape(text: str) -> str:
    """Text that prints as it reads, and runs no command."""
    return re.sub(
        "-(?=-(?!{}))", "-{}", "".join(map(_character, unicodedata.normalize("NFC", text)))
    )


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isspace():
        return " "
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.lower() if character.islower() else name.title()}$"
    if " " < character <= "~" or character in "ßæÆøØłŁœŒ":
        return character
    parts = unicodedata.normalize("NFD", character)
    if len(parts) == 2 and parts[0].isascii() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    code = f"[U+{ord(character):04X}]"
    if not character.isprintable():
        return code
    # XeLaTeX and LuaLaTeX take any script; pdfLaTeX would stop at it.
    return rf"\ifdefined\Umathcode {character}\else{code}\fi{{}}"


def _float(table: MeansTable) -> str:
    body = [
        _line(["{" + escape(row.method) + "}", *map(_cell, row.cells), row.failed])
        for row in table.rows
    ]
    bold = " Best in bold." if any(cell.best for row in table.rows for cell in row.cells) else ""
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{escape(f'{table.title}.{bold} {table.note}')}}}",
        r"\scriptsize\setlength{\tabcolsep}{3pt}\smallskip",
        r"\makebox[\linewidth]{%",  # stays centred where the text is narrower than the table
        rf"\begin{{tabular}}{{l{'r' * (len(table.columns) + 1)}}}",
        r"\toprule",
        _line(["Method", *map(escape, table.columns), "Failed"]),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell) -> str:
    mean = rf"\textbf{{{cell.text}}}" if cell.best else escape(cell.text)
    gap = "" if cell.detail.startswith("±") else r"\,"
    return rf"{mean}{{\tiny{gap}{escape(cell.detail)}}}" if cell.detail else mean
