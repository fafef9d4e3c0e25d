"""Runs tests that are written in Python: plain asserts, a pytest or unittest file, or doctests."""

import ast
import re
import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from counterpanel_engine import text
from counterpanel_engine.sandbox.functions import Code
from counterpanel_engine.sandbox.interpreter import Outcome
from counterpanel_engine.sandbox.source import functions_of, names_in, parse

if TYPE_CHECKING:
    from doctest import Example

_SHOWN_CHARS = 400
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Tested:
    input: str
    expected: str = "to pass"
    actual: str | None = None
    """None unless it failed."""
    obstacle: str | None = None


@dataclass(frozen=True)
class _Step:
    code: str
    label: str
    is_a_test: bool
    example: "Example | None" = None


@dataclass
class Script:
    steps: list[_Step] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    """Test functions and classes, which are run after the steps."""
    trees: list[ast.AST] = field(default_factory=list)

    @property
    def count(self) -> int:
        """Before it is run, a class or a table of cases counts as one."""
        return sum(step.is_a_test for step in self.steps) + len(self.functions)

    def nodes(self) -> list[ast.AST]:
        return [node for tree in self.trees for node in ast.walk(tree)]


def read_script(content: str, tested: frozenset[str] = frozenset()) -> Script:
    """The file's own versions of the functions in `tested` are left out. Raises ValueError for a bad doctest."""
    script, tree = Script(), parse(textwrap.dedent(content))
    if tree is None:
        _add_examples(script, re.sub(r"(?m)^\s*(```|~~~|\"\"\"|''').*$", "", content))
        return script
    body = [each for node in tree.body for each in _unguarded(node)]
    script.trees.append(tree)
    checkers = {node.name for node in body if isinstance(node, ast.FunctionDef) and _asserts(node)} - tested
    called = set().union(*(names_in(node) for node in body if not isinstance(node, _DEFINITIONS)))
    documented = [node for node in ast.walk(tree) if isinstance(node, (ast.Module, *_DEFINITIONS))]
    docstrings = [ast.get_docstring(node) or "" for node in documented]
    for node in body:
        if isinstance(node, _DEFINITIONS):
            if node.name in tested or (isinstance(node, ast.ClassDef) and _is_a_copy(node, tested)):
                continue
            is_a_class_of_tests = isinstance(node, ast.ClassDef) and any(m.startswith("test") for m in _methods(node))
            if is_a_class_of_tests or (node.name.startswith("test") and node.name not in called):
                script.functions.append(node.name)
        is_a_test = not isinstance(node, _DEFINITIONS) and (_asserts(node) or bool(names_in(node) & checkers))
        label = ast.unparse(node.test if isinstance(node, ast.Assert) else node)
        script.steps.append(_Step(ast.unparse(_Comparing().visit(node)), label, is_a_test))
    for docstring in docstrings:
        _add_examples(script, docstring)
    return script


def run_script(code: Code, content: str) -> tuple[list[Tested], frozenset[int]]:
    """With the blocks of the code that the tests entered."""
    script = read_script(content, functions_of(code.source) | {code.function.name})
    nodes = script.nodes()
    imports = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    imports += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    ran = code.run(
        "tests",
        [[node.value] for node in nodes if isinstance(node, ast.Constant)],
        lambda ours, theirs: (bool(ours.error), ours.printed) == (bool(theirs.error), theirs.printed),
        steps=[(step.code, step.example is not None) for step in script.steps],
        functions=script.functions,
        imports=imports,
    )
    steps = [*script.steps, *(_Step("", each.name, True) for each in ran.outcomes[len(script.steps) :])]
    tested: list[Tested] = []
    obstacle = ""
    for step, outcome in zip(steps, ran.outcomes, strict=False):
        if outcome.skipped:
            continue
        judged = _judged(step, outcome)
        if step.is_a_test:
            # What a test needs may be missing, so it can pass but not fail.
            tested.append(
                Tested(step.label, obstacle=obstacle) if obstacle and (judged.actual or judged.obstacle) else judged
            )
        elif judged.actual or judged.obstacle:
            obstacle = obstacle or judged.obstacle or f"{text.one_line(step.label)[:80]} fails with {judged.actual}"
    lines = [line for outcome in ran.outcomes for line in outcome.lines]
    entered = code.definitions.entered(lines)
    if not entered and not any(each.error for each in ran.outcomes) and not ran.cut_short:
        return [Tested("", obstacle=f"the tests never call {code.function.name}")] * max(len(tested), 1), entered
    if why := ran.cut_short or obstacle or ("every test is skipped" if not tested else ""):
        is_told = any(each.obstacle for each in tested) and not ran.cut_short
        tested += [Tested("", obstacle=why)] * max(script.count - len(tested), not is_told)
    return tested, entered


def _judged(step: _Step, outcome: Outcome) -> Tested:
    label = text.one_line(step.label)[:_SHOWN_CHARS]
    if outcome.limit:
        return Tested(label, obstacle=outcome.limit)
    if step.example:
        actual = (outcome.error or outcome.printed.strip() or "None")[:_SHOWN_CHARS]
        expected = (step.example.exc_msg or step.example.want).strip()[:_SHOWN_CHARS] or "None"
        return Tested(label, expected, None if _is_as_shown(step.example, outcome) else actual)
    if outcome.unequal:
        call, actual, expected = map(text.storable, outcome.unequal)
        return Tested(f"{call} in {label}" if "=" in outcome.name else call, expected, actual)
    return Tested(label, actual=outcome.error or None)


def _is_as_shown(example: "Example", outcome: Outcome) -> bool:
    import doctest

    flags = sum(flag for flag, is_on in example.options.items() if is_on)
    if not example.exc_msg:
        # Spaces at the end of a line cannot be seen, and editors add and remove them.
        want, printed = (re.sub(r"(?m)(?<![ \t])[ \t]+$", "", each) for each in (example.want, outcome.printed))
        return not outcome.error and doctest.OutputChecker().check_output(want, printed, flags)
    # Messages change between versions of Python, and the guest does not give an error's module.
    return example.exc_msg.partition(":")[0].strip().rpartition(".")[2] == outcome.error.partition(":")[0]


def _add_examples(script: Script, passage: str) -> None:
    if ">>>" not in passage:
        return
    import doctest

    for example in doctest.DocTestParser().get_examples(passage):
        if not example.options.get(doctest.SKIP):
            tree = parse(example.source) or ast.Module([], [])
            is_a_test = bool(example.want) or _asserts(tree) or any(isinstance(each, ast.Expr) for each in tree.body)
            script.steps.append(_Step(example.source, example.source, is_a_test, example))
            script.trees.append(tree)


def _unguarded(node: ast.stmt) -> list[ast.stmt]:
    """Asserts may stand under `if __name__ == "__main__"`. A call that starts a test runner is dropped."""
    if isinstance(node, ast.If) and "__name__" in names_in(node.test):
        return [each for inner in node.body for each in _unguarded(inner)]
    starts_a_runner = isinstance(node, ast.Expr | ast.Raise) and names_in(node) & {"unittest", "pytest", "doctest"}
    is_for_a_runner = isinstance(node, ast.Import) and node.names[0].name == "doctest"
    sets_the_path = isinstance(node, ast.Expr) and {"sys", "path"} <= names_in(node)
    return [] if starts_a_runner or is_for_a_runner or sets_the_path else [node]


def _asserts(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Assert) for each in ast.walk(node)) or "raises" in names_in(node)


def _methods(node: ast.ClassDef) -> list[str]:
    return [each.name for each in node.body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)]


def _is_a_copy(node: ast.ClassDef, tested: frozenset[str]) -> bool:
    return not tested.isdisjoint(_methods(node)) and not any(name.startswith("test") for name in _methods(node))


class _Comparing(ast.NodeTransformer):
    """Makes a failed `assert a == b` tell both values."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        match node.test:
            case ast.Compare(actual, [ast.Eq()], [expected]):
                if not names_in(actual):
                    actual, expected = expected, actual
                written = ast.Constant(ast.unparse(actual)[:_SHOWN_CHARS])
                return ast.Assert(ast.Call(ast.Name("_cp_equal"), [written, actual, expected], []), node.msg)
        return node
