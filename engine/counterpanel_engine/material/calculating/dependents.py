"""Which formulas of a workbook draw on which cells. The engine does not say."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, product

from counterpanel_engine.material.formulas import Place, Workbook
from counterpanel_engine.material.references import Area, area_of, place_of, taken_apart

_Range = tuple[int, ...]
"""Its sheet, and its edges."""
_WORD = re.compile(r'"[^"]*"|([\w.]+|:)')
_FIND_THEIR_CELLS = {"indirect", "offset", ":"}


class Dependents:
    def __init__(self, workbook: Workbook) -> None:
        self._sheets = {sheet.title.casefold(): index for index, sheet in enumerate(workbook.sheets)}
        self._sizes = [(len(sheet.rows), max(map(len, sheet.rows), default=0)) for sheet in workbook.sheets]
        self._names = {name.casefold() for name in chain(workbook.names, *(e.names for e in workbook.sheets))}
        self.formulas: dict[Place, str] = {}
        """With every cell that an array formula fills."""
        self.parts: dict[Place, tuple[str, list[Area]]] = {}
        """Each formula's frame and references, with its names spelt out."""
        self.named_alone: dict[Place, list[Place]] = defaultdict(list)
        self._users: dict[_Range, list[Place]] = defaultdict(list)
        self._ranges: dict[tuple[int, int], dict[int, list[_Range]]] = defaultdict(lambda: defaultdict(list))
        """By sheet and column, as a segment tree over the rows, since each row may have a long range of its own."""
        for index, sheet in enumerate(workbook.sheets):
            for address, formula, spelt_out in workbook.spelt_out(sheet):
                parts, filled = taken_apart(spelt_out), sheet.arrays.get(address)
                for row, column in product(*self.within(index, area_of(filled))) if filled else [place_of(address)]:
                    self.formulas[index, row, column], self.parts[index, row, column] = formula, parts
                    for area in parts[1]:
                        self._add((index, row, column), area)

    def sheet_of(self, area: Area, own: int) -> int | None:
        """None if it is in another file."""
        return self._sheets.get(area.title.casefold()) if area.sheet else own

    def within(self, sheet: int, area: Area) -> tuple[range, range]:
        """Its rows and columns, as far as the sheet has any."""
        (top, left, bottom, right), (height, width) = area.edges, self._sizes[sheet]
        return range(top, min(bottom, height) + 1), range(left, min(right, width) + 1)

    def of(self, place: Place, passed: set[object] | None = None) -> Iterator[Place]:
        """Ranges that are in `passed` are left out, and the others are put in it."""
        yield from self.named_alone.get(place, ())
        passed, tree = set() if passed is None else passed, self._ranges.get((place[0], place[2]))
        node = place[1] + self._sizes[place[0]][0] if tree and place[1] <= self._sizes[place[0]][0] else 0
        while tree and node:
            if node in tree and (place[0], place[2], node) not in passed:
                passed.add((place[0], place[2], node))
                for each in (each for each in tree[node] if each not in passed):
                    passed.add(each)
                    yield from self._users[each]
            node //= 2

    def is_used(self, place: Place) -> bool:
        return any(self.of(place))

    def downstream(self, places: Iterable[Place]) -> set[Place]:
        reached, passed, waiting = set[Place](), set[object](), list(places)
        while waiting:
            waiting += (new := set(self.of(waiting.pop(), passed)) - reached)
            reached |= new
        return reached

    def moved_by(self, places: Iterable[Place]) -> set[Place]:
        """Every formula whose result may change with those cells."""
        return self.downstream(places) | self._moved_by_any

    @cached_property
    def _moved_by_any(self) -> set[Place]:
        """Some formulas find their cells only as they are calculated, or through a name that was not spelt out."""
        frames, words = {frame for frame, _ in self.parts.values()}, _FIND_THEIR_CELLS | self._names
        seeking = {each for each in frames if not words.isdisjoint(_WORD.findall(each.casefold()))}
        places = {place for place, (frame, _) in self.parts.items() if frame in seeking}
        return places | self.downstream(places)

    def _add(self, user: Place, area: Area) -> None:
        if (sheet := self.sheet_of(area, user[0])) is None:
            return
        if area.is_one_cell:
            self.named_alone[sheet, area.edges[0], area.edges[1]].append(user)
            return
        if (key := (sheet, *area.edges)) not in self._users:
            rows, columns = self.within(sheet, area)
            nodes, low, high = [], rows.start + self._sizes[sheet][0], rows.stop + self._sizes[sheet][0]
            while low < high:
                nodes += [low] * (low % 2) + [high - 1] * (high % 2)
                low, high = (low + 1) // 2, high // 2
            for column, node in product(columns, nodes):
                self._ranges[sheet, column][node].append(key)
        self._users[key].append(user)
