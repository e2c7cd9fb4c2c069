"""Graphviz DOT, and DAGitty's text, which is DOT with more kinds of arrow.

pydot is not used: it rejects `a, b -> c`, ignores what follows the graph, and takes time
exponential in the depth of subgraphs.
"""

import re
from itertools import pairwise, product

from ..errors import NetworkError, check_depth, check_size, excerpt
from ..structure import Structure

Attributes = dict[str, str]
Nodes = dict[str, None]  # a set that keeps its order

_ARROWS = ("->", "--", "<-", "<->", "@->", "<-@", "@-@", "@--", "--@")
_KEPT_ATTRIBUTES = ("dir", "arrowhead", "arrowtail", "style", "label", "coefficient", "beta")
_GAP = r"(?:\s++|(?://|\#)[^\n]*+|/\*.*?\*/)*+"
_TOKEN = re.compile(
    rf"""{_GAP}(?:
        (?P<mark><->|<-@|<-|@-[->@]|--@|->|--|[{{}}\[\];,=:+<]|\Z)
      | (?P<name>-?[\d.]++[eE][-+]\d++|(?:(?<!\w)-(?=[\d.]))?(?:[\w.]|[^\x00-\x7f\s])++)
      | "(?P<quoted>(?:[^"\\]++|\\.)*+)"
    )""",
    re.DOTALL | re.VERBOSE,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_ESCAPE = re.compile(r'\\(["\\])|\\\n')
_ANGLE = re.compile(r"[<>]")


def read_dot(text: str) -> Structure:
    """One graph. An edge points the way that its arrow is drawn."""
    tokens = _Tokens(text, _KEYWORDS)
    tokens.take("strict")
    directed = tokens.kind == "digraph"
    tokens.expect("digraph", "graph")
    return _Graph(tokens, directed).read()


def read_dagitty(text: str) -> Structure:
    """One graph. Latent nodes count as ordinary ones."""
    tokens = _Tokens(text, keywords=())
    tokens.expect("name")  # dag, pdag, mag or pag
    return _Graph(tokens, directed=True).read()


class _Tokens:
    """A cursor. `kind` is the next punctuation mark or keyword, `name`, or empty at the end."""

    def __init__(self, text: str, keywords: tuple[str, ...]) -> None:
        self._text, self._keywords = text, keywords
        self._start = self._end = 0
        self.kind = ""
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
        if token["mark"] == "<" or (self.kind == "=" and token["mark"] in ("<-", "<->")):
            self._end = token.start("mark") + 1
            self.kind, self._value = "name", self._html()
        elif token["quoted"] is not None:
            self.kind, self._value = "name", _ESCAPE.sub(r"\1", token["quoted"])
        elif word:
            self.kind = word.lower() if word.lower() in self._keywords else "name"
            self._value = word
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
            return NetworkError("The file is cut off: its graph is never closed.")
        line = self._text.count("\n", 0, len(self._text) - len(rest)) + 1
        return NetworkError(f"The file is damaged or cut off at {excerpt(rest)}, line {line}.")


class _Graph:
    """Collects edges and labels by recursive descent."""

    def __init__(self, tokens: _Tokens, directed: bool) -> None:
        self._tokens, self._directed = tokens, directed
        self._subgraphs: dict[str, Nodes] = {}
        self._edge_count = 0
        self._labels: dict[str, str] = {}
        self._structure = Structure()

    def read(self) -> Structure:
        """From the graph's name, if it has one, to the end of the file."""
        self._tokens.take("name")
        self._structure.nodes = list(self._block({}, depth=1))
        self._tokens.take(";")
        self._tokens.expect("")
        return self._structure.labelled(self._labels)

    def _block(self, edge_defaults: Attributes, depth: int) -> Nodes:
        """Read `{ statements }`, and return the nodes in it."""
        check_depth(depth)
        tokens, nodes = self._tokens, Nodes()
        tokens.expect("{")
        while not tokens.take("}"):
            if tokens.take("edge"):
                edge_defaults = edge_defaults | self._attributes()
            elif tokens.take("node", "graph"):
                self._attributes()
            elif not tokens.take(";"):
                nodes |= self._statement(edge_defaults, depth)
                check_size(nodes=len(nodes))
        return nodes

    def _statement(self, edge_defaults: Attributes, depth: int) -> Nodes:
        """A node, a subgraph, a chain of edges or `attribute = value`."""
        tokens = self._tokens
        chain = [self._ends(edge_defaults, depth)]
        if tokens.take("="):
            tokens.name()
            return {}
        nodes = dict(chain[0])
        arrows = []
        while tokens.kind in _ARROWS:
            arrows.append(tokens.kind)
            tokens.expect(*_ARROWS)
            chain.append(self._ends(edge_defaults, depth, after_arrow=True))
            nodes |= chain[-1]
            self._edge_count += len(chain[-2]) * len(chain[-1])
            check_size(len(nodes), self._edge_count)
        attributes = self._attributes()
        if len(chain) == 1 and "label" in attributes:
            self._labels |= dict.fromkeys(nodes, attributes["label"])
        for arrow, (tails, heads) in zip(arrows, pairwise(chain), strict=True):
            self._connect(tails, arrow, heads, edge_defaults | attributes)
        return nodes

    def _ends(self, edge_defaults: Attributes, depth: int, after_arrow: bool = False) -> Nodes:
        """What stands on one side of an arrow: a subgraph, or nodes with commas between."""
        tokens = self._tokens
        if tokens.take("subgraph") and tokens.kind == "name":
            members = self._subgraphs.setdefault(tokens.name(), {})
            added = self._block(edge_defaults, depth + 1)
            members |= added
            # An edge reaches all that a subgraph holds, from earlier blocks of its name too.
            return dict(members) if after_arrow or tokens.kind in _ARROWS else added
        if tokens.kind == "{":
            return self._block(edge_defaults, depth + 1)
        nodes = Nodes()
        while not nodes or tokens.take(","):
            nodes[tokens.name()] = None
            while tokens.take(":"):  # a port
                tokens.name()
        return nodes

    def _attributes(self) -> Attributes:
        tokens, attributes = self._tokens, Attributes()
        while tokens.take("["):
            while not tokens.take("]"):
                key = tokens.name().lower()
                value = tokens.name() if tokens.take("=") else "true"
                if key in _KEPT_ATTRIBUTES:
                    attributes[key] = value
                tokens.take(",", ";")
        return attributes

    def _connect(self, tails: Nodes, arrow: str, heads: Nodes, attributes: Attributes) -> None:
        if "invis" in attributes.get("style", ""):  # there only to steer the layout
            return
        start, end = arrow[0], arrow[-1]
        # In a digraph, -- has no direction, whatever the attributes around it say.
        if arrow == "->" or (arrow == "--" and not self._directed):
            drawn = attributes.get("dir", "forward" if self._directed else "none").lower()
            start = attributes.get("arrowtail", "normal") if drawn in ("back", "both") else "-"
            end = attributes.get("arrowhead", ">") if drawn in ("forward", "both") else "-"
            if "odot" in (attributes.get("arrowhead"), attributes.get("arrowtail")):
                end = "odot"
        for tail, head in product(tails, heads):
            self._structure.add_edge(
                tail, head, attributes | {"sourceArrow": start, "targetArrow": end}
            )
