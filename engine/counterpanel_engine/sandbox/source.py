"""Reads Python source without running it."""

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass

_LONGEST = 200_000
_FENCED = re.compile(r"^[ \t]*```[^\n`]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_CODE_START = re.compile(r"^[ \t]*(def|class|import|from) \w", re.MULTILINE)
_DEFINES = re.compile(
    r"^[ \t]*(def \w+ ?\(|(export |async |pub )*(function|fn|func|fun) \w+|#include|public \w|const \w+ = .*=>)",
    re.MULTILINE,
)
_NO_ENTRY = re.compile(r"_|(main|demo|examples?|(run_|unit_)?tests?(_\w+)?)$")


@dataclass(frozen=True)
class Function:
    """The function that some code is there to provide."""

    name: str
    least: int
    most: int | None
    """How many arguments it takes. None if there is no bound."""
    owner: str | None = None
    """The class that it is a method of."""

    @property
    def path(self) -> str:
        return f"{self.owner}().{self.name}" if self.owner else self.name

    def takes(self, count: int) -> bool:
        return self.least <= count <= (count if self.most is None else self.most)


def parse(source: str) -> ast.Module | None:
    if len(source) > _LONGEST:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def defines_a_function(text: str) -> bool:
    """In Python or not."""
    return bool(_DEFINES.search(text))


def code_in(text: str) -> str:
    """The code of an answer, without the prose around it."""
    whole = textwrap.dedent(text).strip("\n")
    if parse(whole):
        return whole
    blocks = [textwrap.dedent(block).strip("\n") for block in _FENCED.findall(text)]
    if defining := [block for block in blocks if defines_a_function(block)]:
        return "\n\n".join([block for block in defining if parse(block)] or defining)
    if start := _CODE_START.search(text):
        lines = textwrap.dedent(text[start.start() :]).splitlines()
        closing_prose = [end for end, line in enumerate(lines) if end and line[:1].strip()]
        for end in [len(lines), *reversed(closing_prose[-50:])]:
            dropped = "\n".join(lines[end:])
            if not defines_a_function(dropped) and parse(code := "\n".join(lines[:end])):
                return code.strip("\n")
    return whole


def entry_point(source: str, mentioned_in: str = "") -> Function | None:
    """The function that `mentioned_in` names or, failing that, the last one that no other calls."""
    tree = parse(source)
    found: list[tuple[ast.FunctionDef, str | None]] = []
    for node in tree.body if tree else []:
        if isinstance(node, ast.FunctionDef):
            found.append((node, None))
        elif isinstance(node, ast.ClassDef) and _is_only_a_namespace(node):
            found += [(method, node.name) for method in node.body if isinstance(method, ast.FunctionDef)]
    offered = [each for each in found if not _is_scaffolding(each[0])] or found
    called = {name for node, _ in offered for name in names_in(node) - {node.name}}

    def standing(node: ast.FunctionDef) -> tuple[bool, bool, bool]:
        as_a_call = re.search(rf"\b{node.name}[(`]", mentioned_in)
        return bool(as_a_call), node.name not in called, bool(re.search(rf"\b{node.name}\b", mentioned_in))

    if not offered:
        return None
    node, owner = max(reversed(offered), key=lambda each: standing(each[0]))
    count = len(node.args.posonlyargs + node.args.args) - bool(owner)
    return Function(node.name, count - len(node.args.defaults), None if node.args.vararg else count, owner)


def functions_of(source: str) -> frozenset[str]:
    """Without its tests and demonstrations."""
    defined = (node for node in getattr(parse(source), "body", []) if isinstance(node, ast.FunctionDef))
    return frozenset(node.name for node in defined if not _is_scaffolding(node) and not node.name.startswith("test"))


def tested_class(source: str, script: str) -> Function | None:
    """The last class that the tests name, unless they name a function of the source."""
    named = set(re.findall(r"\w+", script))
    tree, function = parse(source), entry_point(source, script)
    classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)] if tree else []
    tested = [name for name in classes if name in named]
    return Function(tested[-1], 0, None) if tested and not (function and function.name in named) else None


def names_in(node: ast.AST) -> set[str]:
    return {
        each.id if isinstance(each, ast.Name) else each.attr
        for each in ast.walk(node)
        if isinstance(each, ast.Name | ast.Attribute)
    }


def _is_scaffolding(node: ast.FunctionDef) -> bool:
    """A private helper, a demonstration or a test, which returns nothing."""
    gives_a_value = any(isinstance(each, ast.Return | ast.Yield) and each.value for each in ast.walk(node))
    shows_or_asserts = "print" in names_in(node) or any(isinstance(each, ast.Assert) for each in ast.walk(node))
    return bool(_NO_ENTRY.match(node.name)) or (shows_or_asserts and not gives_a_value)


def _is_only_a_namespace(node: ast.ClassDef) -> bool:
    """As the `Solution` class of a coding exercise is."""
    return not node.bases and all(getattr(each, "name", "") != "__init__" for each in node.body)
