"""The words and punctuation of the DOT language."""

import re

from ..errors import NetworkError, excerpt

_GAP = r"(?:\s++|(?://|\#)[^\n]*+|/\*.*?\*/)*+"
_TOKEN = re.compile(
    rf"""{_GAP}(?:
        (?P<mark>->|--|[{{}}\[\];,=:+<]|\Z)
      | (?P<name>(?:(?<!\w)-(?=[\d.]))?(?:[\w.]|[^\x00-\x7f\s])++)
      | "(?P<quoted>(?:[^"\\]++|\\.)*+)"
    )""",
    re.DOTALL | re.VERBOSE,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_ESCAPE = re.compile(r'\\(["\\])|\\\n')
_ANGLE = re.compile(r"[<>]")


class Tokens:
    """A cursor. `kind` is the next punctuation mark or keyword, `name`, or empty at the end."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._start = self._end = 0
        self._advance()

    def take(self, *kinds: str) -> bool:
        """Step over the next token if it is of one of these kinds."""
        if found := self.kind in kinds:
            self._advance()
        return found

    def expect(self, *kinds: str) -> None:
        """Step over a token that must be of one of these kinds."""
        if not self.take(*kinds):
            raise self._error()

    def name(self) -> str:
        """Read a name, which may be a sum of quoted strings."""
        parts: list[str] = []
        while not parts or self.take("+"):
            parts.append(self._value)
            self.expect("name")
        return "".join(parts)

    def _advance(self) -> None:
        self._start = self._end
        if not (token := _TOKEN.match(self._text, self._start)):
            raise self._error()
        self._end = token.end()
        word = token["name"] or ""
        if token["mark"] == "<":
            self.kind, self._value = "name", self._html()
        elif token["quoted"] is not None:
            self.kind, self._value = "name", _ESCAPE.sub(r"\1", token["quoted"])
        elif word:
            self.kind, self._value = word.lower() if word.lower() in _KEYWORDS else "name", word
        else:
            self.kind, self._value = token["mark"], ""

    def _html(self) -> str:
        start, depth = self._end, 1
        for angle in _ANGLE.finditer(self._text, start):
            depth += 1 if angle[0] == "<" else -1
            if depth == 0:
                self._end = angle.end()
                return self._text[start : angle.start()]
        raise self._error()

    def _error(self) -> NetworkError:
        if not (rest := self._text[self._start :].lstrip()):
            return NetworkError("The DOT file is cut off: its graph is never closed.")
        line = self._text.count("\n", 0, len(self._text) - len(rest)) + 1
        return NetworkError(f"The DOT file is damaged or cut off at {excerpt(rest)}, line {line}.")
