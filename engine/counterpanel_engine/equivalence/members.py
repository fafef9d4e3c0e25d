"""Compares two groups member by member, in order or in any order."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from counterpanel_engine.equivalence.groups import Group, read_entry
from counterpanel_engine.equivalence.problems import Problem
from counterpanel_engine.equivalence.strings import read_string
from counterpanel_engine.equivalence.values import NAMED, compare_values
from counterpanel_engine.equivalence.verdicts import DIFFERENT, SAME, UNSURE, Equivalence, Shape, all_same

LISTS = ("set", "sequence")
Compare = Callable[[str, str, Shape | None], Equivalence]


def compare_groups(first: Group, second: Group, shape: Shape | None, compare: Compare) -> Equivalence:
    if any(group.brackets == "{}" and any(map(read_entry, group.members)) for group in (first, second)):
        return _compare_dictionaries(first, second, compare)
    if (verdict := _compare_kinds(first, second, shape)) is not SAME:
        return verdict
    if bool(first.brackets) != bool(second.brackets) and shape in LISTS:
        first, second = _numerals_unquoted(first), _numerals_unquoted(second)
    inner: Shape | None = "text" if shape in (*LISTS, "text") else None

    def members(a: str, b: str) -> Equivalence:
        nested = shape in LISTS and all(side.startswith(("(", "[")) for side in (a, b)) and first.conjunction != "∪"
        return compare(a, b, "sequence" if nested else inner)

    ours, theirs = _unknowns(first), _unknowns(second)
    all_named = all(map(NAMED.fullmatch, first.members + second.members)) and not first.brackets + second.brackets
    if bool(ours) != bool(theirs):
        # x = 1, y = 2 is (1, 2), but y = 2, x = 1 is not (2, 1).
        if (ours or theirs) != sorted(ours or theirs):
            return UNSURE
    elif all_named or shape == "set" or (shape != "sequence" and (first.is_unordered or second.is_unordered)):
        return _in_any_order(first.members, second.members, members)
    if len(first.members) != len(second.members):
        return (
            DIFFERENT if (first.brackets and second.brackets) or shape == "sequence" else _unless_words(first, second)
        )
    verdict = all_same(map(members, first.members, second.members))
    if verdict is DIFFERENT and shape != "sequence" and not (first.brackets or second.brackets):
        return DIFFERENT if _in_any_order(first.members, second.members, members) is DIFFERENT else UNSURE
    return verdict


def _compare_dictionaries(first: Group, second: Group, compare: Compare) -> Equivalence:
    entries = [[read_entry(member) for member in group.members] for group in (first, second)]
    if first.brackets != second.brackets or not all(entries[0] + entries[1]):
        return UNSURE
    # A repeated key keeps its last value.
    ours, theirs = ({repr(read_string(e[0]) or [e[0]]): e for e in side if e} for side in entries)
    pairs = [[f"({key}, {value})" for key, value in side.values()] for side in (ours, theirs)]
    return _in_any_order(pairs[0], pairs[1], lambda a, b: compare(a, b, None))


def _compare_kinds(first: Group, second: Group, shape: Shape | None) -> Equivalence:
    """Whether the brackets and conjunctions let two groups be compared member by member."""
    brackets, conjunctions = {first.brackets, second.brackets}, {first.conjunction, second.conjunction}
    has_conditions = any(re.search("[<>]", member) for member in first.members + second.members)
    if len(conjunctions) > 1 and ("∪" in conjunctions or has_conditions or "" not in conjunctions):
        return UNSURE
    if len(brackets) == 1:
        return SAME
    if brackets & {"[)", "(]"}:
        return UNSURE if "" in brackets else DIFFERENT
    if shape in LISTS:
        # As sets, (0, 1) and [0, 1] may be intervals.
        is_pair = len(first.members) == 2 and not any(
            re.match("[A-Za-z'\"(\\[]", m) for m in first.members + second.members
        )
        in_order = is_pair and compare_values(first.members[0], second.members[0], None, Problem()) is not DIFFERENT
        return UNSURE if shape == "set" and brackets == {"()", "[]"} and in_order else SAME
    if "" in brackets:
        # 1, 2 is how Python may write a tuple, but not a list.
        return UNSURE if "[]" in brackets or ("or" in conjunctions and "{}" not in brackets) else SAME
    return DIFFERENT if shape is None else UNSURE


def _in_any_order(
    ours: Sequence[str], theirs: Sequence[str], members: Callable[[str, str], Equivalence]
) -> Equivalence:
    """Repeats count, since a list of factors or roots is often called a set."""
    extra, missing = (
        list((Counter(ours) - Counter(theirs)).elements()),
        list((Counter(theirs) - Counter(ours)).elements()),
    )
    if set(ours) == set(theirs):
        return UNSURE if extra or missing else SAME
    if len(extra) * len(missing) > 10_000:
        return UNSURE
    table = [[members(a, b) for b in missing] for a in extra]
    if any(all(verdict is DIFFERENT for verdict in row) for row in table):
        return DIFFERENT
    if any(all(row[column] is DIFFERENT for row in table) for column in range(len(missing))):
        return DIFFERENT
    unused = set(range(len(missing)))
    for row in table:
        if (column := next((column for column in sorted(unused) if row[column] is SAME), None)) is None:
            return UNSURE
        unused.remove(column)
    return UNSURE if unused else SAME


def _unknowns(group: Group) -> list[str]:
    """The names in "x = 1, y = 2", if there are several. x_1 and x_2 are two values of one."""
    names = [named["name"].strip() for member in group.members if (named := NAMED.fullmatch(member))]
    stems = {name.partition("_")[0] for name in names}
    return names if len(stems) > 1 else []


def _numerals_unquoted(group: Group) -> Group:
    """Prose has no way to tell '1' from 1."""
    return replace(group, members=tuple(re.sub(r"""^(['"])(\d+)\1$""", r"\2", member) for member in group.members))


def _unless_words(first: Group, second: Group) -> Equivalence:
    """Commas in a sentence do not make it a list."""
    return UNSURE if any(re.search(r"[^\W\d]{2}", member) for member in first.members + second.members) else DIFFERENT
