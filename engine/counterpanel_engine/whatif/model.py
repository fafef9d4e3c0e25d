"""A run's inputs and results, from its workbooks and its worksheet, joined so that one change reaches all of them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Self

from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.calculating.calculator import Calculator, Uncomputable
from counterpanel_engine.material.calculating.survey import MOST_USES
from counterpanel_engine.material.formulas import Place
from counterpanel_engine.material.grids import GridCell
from counterpanel_engine.material.references import address_of
from counterpanel_engine.material.sections import some_of
from counterpanel_engine.quantities.values import SHARE, Measure
from counterpanel_engine.text.display import counted
from counterpanel_engine.whatif.parts import Goal, Lever, Reading, Result, Values, cell_key, number_in
from counterpanel_engine.whatif.readings import readings_of
from counterpanel_engine.whatif.sheets import cells_of_workbook
from counterpanel_engine.worksheet.carrying import in_its_form, with_sizes
from counterpanel_engine.worksheet.formulas import Name, Node, Operand, Operation, leaves, parsed
from counterpanel_engine.worksheet.givens import Givens
from counterpanel_engine.worksheet.sensitivity import MOMENTS
from counterpanel_engine.worksheet.structure import free_name
from counterpanel_engine.worksheet.types import USER, CellPlace, Line, Quantity, Test, Worksheet

_GOALS: dict[str, tuple[Goal, Goal]] = {"<": ("at_most", "at_least"), ">": ("at_least", "at_most")}
"""Of the left side, and of the right."""
MOST_CELLS = 250_000
_MOST_FAULTS = 5

Reach = Mapping[Calculator, Set[Place]]
"""The formulas of each workbook that some inputs can move."""


class Model:
    """It keeps a process for each workbook, until it is closed."""

    def __init__(self, givens: Givens, sheet: Worksheet, earlier: "Model | None" = None) -> None:
        """It shares the processes of an `earlier` one of the same files."""
        self.levers: dict[str, Lever] = {}
        self.series: dict[str, Lever] = {}
        self.results: dict[str, Result] = {}
        self.notes: list[str] = []
        self.places: dict[str, tuple[Calculator, Place]] = {}
        """Of the inputs and results that are cells of a workbook."""
        self.calculators: dict[str, Calculator] = {}
        self.sheet, self._givens = sheet, givens
        self._named: dict[object, str] = {}
        """By the place in the material."""
        self._draws_on: dict[int, str] = {}
        """The name of the input or the cell behind each of the worksheet's quantities, by its id."""
        self._plain: dict[str, str] = {}
        """The same for each line that is just one quantity."""
        self._lines: dict[str, bool] = {}
        """Whether each line so far can be offered."""
        self._refused: set[tuple[str, int, int]] = set()
        self._opened: dict[str, Calculator | Uncomputable] = earlier._opened if earlier else {}
        self._saved: Values = {}
        try:
            for file in (each for each in givens.files if each.workbook):
                self._add_workbook(file)
            parts: list[Line | Test] = [*sheet.lines, *sheet.tests]
            for part in parts:
                self._add_part(part)
            self._add_series()
        except BaseException:
            if not earlier:
                self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for each in self.calculators.values():
            each.close()

    @cached_property
    def as_it_stands(self) -> dict[str, Reading]:
        return self.read({}, list(self.results.values()))

    def reach_of(self, inputs: Iterable[str]) -> Reach:
        cells = [self.places[name] for name in inputs if name in self.places]
        return {
            each: each.dependents.moved_by(place for its, place in cells if its is each)
            for each in self.calculators.values()
        }

    def moved_by(self, inputs: Set[str], results: Sequence[Result], reach: Reach) -> list[Result]:
        """Those that may be, given the inputs' `reach`. A worksheet counts as one."""

        def is_moved(name: str) -> bool:
            return name in inputs or (name in self._saved and self.places[name][1] in reach[self.places[name][0]])

        moves_the_sheet = any(map(is_moved, self._draws_on.values()))
        return [each for each in results if (moves_the_sheet if each.part else is_moved(each.name))]

    def read(self, values: Values, wanted: Sequence[Result], reach: Reach | None = None) -> dict[str, Reading]:
        """With the `reach` of all the values, nothing else is calculated."""
        in_sheet = [each for each in wanted if each.part]
        needed = [*(each.name for each in wanted), *(self._draws_on.values() if in_sheet else ())]
        known = values | self.calculated(values, [name for name in needed if name in self._saved], reach)
        found = readings_of(self.sheet, in_sheet, lambda each: self._changed(each, known)) if in_sheet else {}
        return {each.name: found[each.name] if each.part else Reading(known[each.name], each.unit) for each in wanted}

    def sheet_with(self, values: Values) -> Worksheet:
        """With other values for its quantities. Nothing in it is worked out again."""
        known = values | self.calculated(values, [name for name in self._draws_on.values() if name in self._saved])
        known = {name: each for name, each in known.items() if not isinstance(each, str)}
        return with_sizes(self.sheet, lambda each: each.value if (size := self._changed(each, known)) is None else size)

    def name_behind(self, quantity: Quantity) -> str:
        """Of the input or the cell that it is. A plain count within a formula is none."""
        return self._draws_on.get(id(quantity), "")

    def name_of_line(self, name: str) -> str:
        return self._plain.get(name, name)

    def _changed(self, quantity: Quantity, known: Values) -> float | None:
        lever = self.levers.get(name := self.name_behind(quantity))
        was = lever.value if lever else self._saved.get(name)
        if (now := known.get(name, was)) == was:
            return None
        if isinstance(now, str) and now:
            raise ValueError(now)
        return in_its_form(quantity, number_in(was), float(now or 0), lever.unit if lever else "")

    def calculated(self, values: Values, names: Sequence[str] | None = None, reach: Reach | None = None) -> Values:
        """What the workbooks' formulas come to: those named, or all that can be trusted."""
        names = list(self._saved) if names is None else names
        known = {name: self._saved[name] for name in names}
        for calculator in self.calculators.values():
            changed, asked = ([n for n in some if self.places.get(n, [0])[0] is calculator] for some in (values, names))
            if changed and asked:
                changes = {self.places[name][1]: values[name] for name in changed}
                places, moving = [self.places[name][1] for name in asked], reach[calculator] if reach else None
                known.update(zip(asked, calculator.values(changes, places, moving), strict=True))
        return known

    def _add_workbook(self, file: Attachment) -> None:
        if file.name not in self._opened:
            self._opened[file.name] = _opened(file)
        if isinstance(calculator := self._opened[file.name], Uncomputable):
            self.notes.append(f"{calculator} None of its results is offered.")
            return
        prefix, survey = f"[{file.name}]" * bool(self.calculators), calculator.survey
        self.calculators[file.name] = calculator
        for cell in cells_of_workbook(file, dict.fromkeys(survey.formulas, 0) | survey.values):
            name, is_used, is_listed = prefix + cell.name, cell.place in survey.uses, cell.in_text is not None
            key = cell.in_text and cell_key(cell.in_text)
            if cell.place in survey.values:
                self._saved[name] = cell.value
                if is_listed:
                    formula = survey.formulas[cell.place]
                    self.results[name] = Result(name, cell.label, formula, cell.unit, not is_used, cell.in_text)
            elif cell.place in survey.formulas:
                self._refused.update([key] if key else [])
                continue
            else:
                is_sought = is_used and is_listed and not (cell.is_a_label or isinstance(cell.value, bool))
                lever = Lever(name, cell.label, cell.value, cell.unit, file.name, cell.in_text, is_sought=is_sought)
                lever.weight = survey.uses.get(cell.place, 0) + MOST_USES * cell.stands_alone
                lever.is_listed = is_listed and (not cell.is_a_label or cell.place in survey.named_alone)
                self.levers[name] = lever
            self.places[name], self._named[key or name] = (calculator, cell.place), name
        self._tell_faults(file, calculator)

    def _tell_faults(self, file: Attachment, calculator: Calculator) -> None:
        assert file.workbook
        survey, by_fault = calculator.survey, dict[str, list[str]]()
        for (sheet, row, column), fault in survey.faults.items():
            by_fault.setdefault(fault, []).append(f"{file.workbook.sheets[sheet].title}!{address_of(row, column)}")
        for fault, cells in list(by_fault.items())[:_MOST_FAULTS]:
            self.notes.append(f"{'Each of ' * (len(cells) > 1)}{some_of(cells)} {fault}, so it is not offered.")
        if by_fault:
            lost = counted(len(survey.formulas) - len(survey.values), "result")
            self.notes.append(f"With all that rests on such cells, {file.name} has {lost} left out.")

    def _add_part(self, part: Line | Test) -> None:
        node = parsed(part.formula, self._lines, is_a_test=isinstance(part, Test))
        used = [each.name for each in leaves(node) if isinstance(each, Name)]
        cells = [each.place for each in part.quantities if isinstance(each.place, CellPlace)]
        is_offered = all(self._lines[each] for each in used) and not any(
            cell_key(each) in self._refused or isinstance(self._opened.get(each.file), Uncomputable) for each in cells
        )
        label = part.label if isinstance(part, Line) else part.text or part.formula
        if isinstance(part, Line):
            self._lines[part.name] = is_offered
            for option in (each for each in self.sheet.options if each.line == part.name):
                label = option.name + f", as {part.by} read it" * (part.by != USER)
        if not is_offered:
            self.notes.append(f"“{label}” is not offered, because it rests on a cell that is not.")
            return
        is_plain = isinstance(node, Operand) and len(part.quantities) == 1
        operands = {each.number: each for each in leaves(node) if isinstance(each, Operand)}
        is_signed = any(each.step and (each.value or 0) < 0 for each in part.quantities)
        for each in (each for each in part.quantities if is_plain or each.source != "constant"):
            name = self._draws_on[id(each)] = self._name_of(each, part, operands[each.operand], is_plain=is_plain)
            if lever := self.levers.get(name):
                lever.is_listed, lever.is_sought = True, lever.unit not in MOMENTS and each.source != "constant"
                lever.weight += MOST_USES
                lever.is_signed |= is_signed and bool(each.step)
                lever.line = lever.line or (part.name if is_plain and isinstance(part, Line) else "")
        for name in (each for each in used if each in self.results and not self.results[each].goal):
            self.results[name] = replace(self.results[name], is_final=False)
        if isinstance(part, Test):
            self._add_test(part, node, label)
        elif is_plain:
            self._plain[part.name] = self._draws_on[id(part.quantities[0])]
        else:
            self.results[part.name] = Result(part.name, label, part.formula, part=part)

    def _add_test(self, test: Test, node: Node, label: str) -> None:
        """The side that is worked out gets the other as its goal."""
        assert isinstance(node, Operation)

        def name_of(side: Node) -> str:
            own = [each for each in test.quantities if isinstance(side, Operand) and each.operand == side.number]
            if isinstance(side, Name):
                return self.name_of_line(side.name)
            return self._draws_on.get(id(own[0]), "") if len(own) == 1 else ""

        left, right = map(name_of, node.arguments)
        is_on_the_right = (
            left in self.levers and right not in self.levers and not isinstance(node.arguments[1], Operand)
        )
        ours, theirs = (right, left) if is_on_the_right else (left, right)
        result = self.results.get(ours)
        if result is None or result.goal:
            result = Result(self._free("test"), label, test.formula)
        self.results[result.name] = replace(
            result,
            part=test,
            goal=_GOALS.get(node.sign[0], ("equals", "equals"))[is_on_the_right],
            is_final=True,
            is_on_the_right=is_on_the_right,
            claimed=theirs if node.sign in ("=", "~") and theirs in self.levers else "",
        )

    def _name_of(self, quantity: Quantity, part: Line | Test, operand: Operand, *, is_plain: bool) -> str:
        place, own = quantity.place, part.name if isinstance(part, Line) else "limit"
        identity = cell_key(place) if isinstance(place, CellPlace) else place or id(quantity)
        if identity in self._named:
            return self._named[identity]
        things = operand.value.things if isinstance(operand.value, Measure) and not operand.value.units else ""
        things = things.removesuffix(SHARE)
        if isinstance(place, CellPlace):
            name = self._free(place.address)
        else:
            name = own if is_plain else self._free(things.replace(" ", "_") or f"{own}_input")
        label = own.replace("_", " ")
        label = quantity.label or (label if is_plain else f"{quantity.written} in {label}")
        lever = Lever(name, label, *self._as_given(quantity))
        lever.place = place
        is_given = quantity.value is not None and quantity.source != "assumed"
        lever.where = (quantity.where or "the worksheet") if is_given else ""
        lever.is_a_count = bool(things) and (quantity.value or 0) % 1 == 0
        self._named[identity], self.levers[name] = name, lever
        return name

    def _as_given(self, quantity: Quantity) -> tuple[float | None, str]:
        """In the form that the material has."""
        place = quantity.place
        if quantity.is_converted and isinstance(place, CellPlace):
            if (cell := self._cells.get(cell_key(place))) and cell.value is not None:
                return float(cell.value), cell.unit
        elif quantity.is_converted and place:
            quantity = next((each for each in self._givens.amounts if each.place == place), quantity)
        return quantity.value, quantity.unit

    @cached_property
    def _cells(self) -> dict[tuple[str, int, int], GridCell]:
        return {(g.file, c.line, c.index): c for g in self._givens.grids for row in g.rows for c in row.cells}

    def _free(self, name: str) -> str:
        lines = {each.name for each in self.sheet.lines}
        return free_name(name, self.levers.keys() | self.results.keys() | self.series.keys() | lines)

    def _add_series(self) -> None:
        for file, series in ((g.file, each) for g in self._givens.grids for each in g.series if each.runs_through_time):
            members = [self.levers.get(self._named.get((file, each.line, each.index), "")) for each in series.cells]
            if not all(each and not each.part_of and number_in(each.value) is not None for each in members):
                continue
            first, last = (levers := list(filter(None, members)))[0], levers[-1]
            is_a_mean = len({each.value for each in levers}) == 1
            name = f"{first.name}:{last.name.rpartition('!')[2]}"
            label = f"{series.name}, {'each' if is_a_mean else 'total'} of {len(levers)}"
            self.series[name] = lever = Lever(name, label, 0, first.unit, file, members=levers, is_a_mean=is_a_mean)
            lever.weight = sum(each.weight for each in levers)
            lever.value, lever.is_sought = lever.value_in({}), any(each.is_sought for each in levers)
            for each in levers:
                each.part_of = name


def _opened(file: Attachment) -> Calculator | Uncomputable:
    assert file.workbook
    if sum(len(row) for sheet in file.workbook.sheets for row in sheet.rows) > MOST_CELLS:
        return Uncomputable(f"{file.name} has over {MOST_CELLS:,} cells.")
    try:
        return Calculator(file.name, file.workbook)
    except Uncomputable as error:
        return error
