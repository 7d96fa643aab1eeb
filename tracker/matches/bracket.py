"""A knockout's tree, drawn in text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tracker.league.pairings import Bracket, Fixture
from tracker.league.pairings.referee import Origin
from tracker.render.text import printable, width

WIDTH = 80

_DRAWN, _PLAIN = "─│┐┘├…", "-|+++~"
_NAME_WIDTH = 28
_NOBODY = "(nobody)"
_TITLES = {"winners": "Winners' side", "losers": "Losers' side", "final": "Final"}
_TITLES["third"] = "Third place"


class _Node(NamedTuple):
    """A player on a line of the tree: the winner of `below`, or one who starts here."""

    label: str
    # The stage that the line leads out of.
    stage: int
    below: Sequence["_Node"] = ()
    score: str = ""

    def walk(self) -> Iterator["_Node"]:
        for each in self.below:
            yield from each.walk()
        yield self


class Drawing:
    """A knockout's tree. `names` are in the order of the seeds.

    `scores` are by match, with the winner's points first.
    """

    def __init__(self, bracket: Bracket, names: Sequence[str], scores: Mapping[int, str]) -> None:
        self.bracket, self.scores = bracket, scores
        self.names = [_short(printable(name)) for name in names]

    def lines(self) -> list[str]:
        last = {each.side: each for each in self.bracket.pairings}
        found = []
        for side, pairing in last.items():
            if self.bracket.system.lives > 1 or side == "third":
                found += ["", _TITLES[side], "=" * len(_TITLES[side])]
            found += _in_bands(self._won(pairing))
        return [line.rstrip() for line in found[1:]]

    def _won(self, pairing: Fixture) -> _Node:
        players = (pairing.first, pairing.second)
        below = [
            self._entrant(pairing, *each) for each in zip(players, pairing.origins, strict=True)
        ]
        score = "" if pairing.match is None else self.scores.get(pairing.match, "")
        if pairing.earlier:
            score = legs_text(self.bracket, pairing, pairing.winner or pairing.first)
        if pairing.state == "forfeit":
            score = f"{score}, forfeit" if score else "forfeit"
        name = self.names[pairing.winner - 1] if pairing.winner else ""
        if pairing.is_void:
            name = _NOBODY
        return _Node(name, pairing.stage, below, score)

    def _entrant(self, pairing: Fixture, player: int | None, origin: Origin | None) -> _Node:
        pairings = self.bracket.pairings
        # A bye is not drawn: the player's line starts a stage later.
        while origin and pairings[origin.pairing].state == "bye":
            origin = pairings[origin.pairing].origins[0]
        source = pairings[origin.pairing] if origin else None
        if origin and source and origin.won and source.side == pairing.side:
            return self._won(source)
        if player:
            return _Node(f"{player} {self.names[player - 1]}", pairing.stage - 1)
        assert origin and source
        if source.state == "forfeit":
            return _Node(_NOBODY, pairing.stage - 1)
        whence = f"{source.side}' side" if origin.won else f"stage {source.stage} loser"
        return _Node(f"({whence})", pairing.stage - 1)


def legs_text(bracket: Bracket, pairing: Fixture, player: int | None) -> str:
    """Write the legs of a pairing as one player saw them: `2-1, 0-0`, or with no scores `W, D`."""
    sides = (bracket.legs_of(pairing, each) for each in (player, pairing.opponent(player or 0)))
    legs = zip(*sides, strict=True)
    return ", ".join(own if own.isalpha() else f"{own}-{other}" for own, other in legs)


def encodable(lines: list[str], encoding: str) -> list[str]:
    """Redraw in plain characters, for a terminal or file that lacks those for lines."""
    if _DRAWN.encode(encoding, "replace").decode(encoding) == _DRAWN:
        return lines
    return [line.translate(str.maketrans(_DRAWN, _PLAIN)) for line in lines]


def _short(name: str) -> str:
    if width(name) <= _NAME_WIDTH:
        return name
    while width(name) >= _NAME_WIDTH:
        name = name[:-1]
    return name + "…"


def _in_bands(root: _Node) -> list[str]:
    """Draw as many stages side by side as fit the width, and the later ones below them."""
    widths: dict[int, int] = {}
    for node in root.walk():
        needed = max(width(node.label), len(node.score), len(f"Stage {node.stage + 1}")) + 4
        widths[node.stage] = max(widths.get(node.stage, 0), needed)
    widths = {stage: widths.get(stage, 0) for stage in range(min(widths), root.stage + 1)}
    first, lines = min(widths), []
    while first < root.stage:
        if any(each.stage <= first and not each.label for each in _tops(root, first)):
            widths[first] = max(widths[first], len(f"(stage {first} winner)") + 4)
        last = first + 1
        while last < root.stage and sum(widths[s] for s in range(first, last + 2)) <= WIDTH:
            last += 1
        band = _Band({stage: widths[stage] for stage in range(first, last + 1)})
        for top in _tops(root, last):
            if top.below and top.stage > first:
                band.draw(top, last)
        heads = (f"  Stage {stage + 1}".ljust(widths[stage]) for stage in range(first, last))
        lines += ["", "".join(heads), *band.lines()]
        first = last
    return lines


def _tops(node: _Node, last: int) -> Iterator[_Node]:
    """Find the trees that are left when the stages after `last` are cut off."""
    if node.stage <= last:
        yield node
    else:
        for each in node.below:
            yield from _tops(each, last)


class _Band:
    """Some stages side by side. A column holds the lines that lead out of one stage."""

    def __init__(self, widths: Mapping[int, int]) -> None:
        self.widths = widths
        self.height = 0
        # By row and column: the text, and the character at its right edge.
        self.texts: dict[tuple[int, int], str] = {}
        self.edges: dict[tuple[int, int], str] = {}

    def draw(self, node: _Node, until: int) -> int:
        """Draw a node's line up to the column `until`, and all that leads to it. Gives its row."""
        column, label = max(node.stage, min(self.widths)), node.label
        if node.below and node.stage > min(self.widths):
            upper, lower = (self.draw(each, column - 1) for each in node.below)
            row = (upper + lower) // 2
            self.edges |= {(each, column - 1): "│" for each in range(upper, lower)}
            for each, edge in ((upper, "┐"), (row, "├"), (lower, "┘")):
                self.edges[each, column - 1] = edge
            self.texts[row + 1, column] = f"  {node.score}"
            start = "─"
        else:
            row, start = self.height, " "
            label = label or f"(stage {node.stage} winner)"
            self.height += 2
        text = f"{start} {label} " if label else "─"
        for each in range(column, until + 1):
            is_end = each == max(self.widths) and node.label
            self.texts[row, each] = text + "─" * (self.widths[each] - 1 - width(text)) * (
                not is_end
            )
            self.edges[row, each], text = "" if is_end else "─", ""
        return row

    def lines(self) -> Iterator[str]:
        for row in range(self.height - 1):
            texts = ((self.texts.get((row, column), ""), column) for column in self.widths)
            yield "".join(
                text
                + " " * (self.widths[column] - 1 - width(text))
                + self.edges.get((row, column), " ")
                for text, column in texts
            )
