"""Models list the things that count towards a limit, and code sees which of them has no figure."""

import pytest

from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.omissions import Things
from counterpanel_engine.protocols.check.protocol import CheckRequest
from support.scripted import GEMMA, QWEN, run_scripted

TRAILER = "The trailer takes at most 750 kg. The mower is 300 kg and the logs are 200 kg. {} Go?"
ANVIL = TRAILER.format("The anvil has to go too.")
PASSES = "total = 300 + 200\nlimit = 750"


def listed(question, lists, arithmetic=PASSES):
    def script(asked):
        if asked.step == "test":
            asked.reply["arithmetic"] = arithmetic
        if asked.step == "items":
            asked.reply["things"] = lists[asked.model]

    run, author = run_scripted(CheckRequest(question=question), script, (QWEN, GEMMA))
    return run, [each.model for each in author.at("items")]


def test_a_thing_that_two_families_list_and_nobody_weighed_holds_the_plan():
    run, asked = listed(ANVIL, {"qwen": "mower, logs, anvil.", "gemma": "the anvil, mower."})
    (flaw,) = run.result.findings
    assert (run.verdict, flaw.kind, flaw.by, asked) == ("HOLD", "missing_fact", ["qwen", "gemma"], ["qwen", "gemma"])
    assert flaw.text == (
        "The figure for anvil is not given, so “The trailer takes at most 750 kg” cannot be checked. "
        "The rest leaves 250 kg for it."
    )
    assert not run.result.passed


@pytest.mark.parametrize("steps", ["total = 300 + 200", "anvil = 0\ntotal = 300 + 200 + anvil"])
def test_it_is_counted_once(steps):
    run, _ = listed(ANVIL, dict.fromkeys(("qwen", "gemma"), "anvil."), f"{steps}\nlimit = 750")
    assert [each.working for each in run.result.flaws] == ["300 + 200 + ? = ? (total)"]


def test_it_is_found_even_where_no_arithmetic_was_usable():
    run, _ = listed(ANVIL, dict.fromkeys(("qwen", "gemma"), "anvil."), "total = 999\nlimit = 750")
    assert [each.text[:34] for each in run.result.flaws] == ["The figure for anvil is not given,"]
    assert not run.result.untested


@pytest.mark.parametrize(
    ("first", "second", "asked"),
    [("mower, logs, anvil.", "mower, logs.", ["qwen", "gemma"]), ("mower, logs.", "anvil.", ["qwen"])],
)
def test_one_list_alone_changes_nothing(first, second, asked):
    run, by = listed(ANVIL, {"qwen": first, "gemma": second})
    assert (run.verdict, run.result.findings, len(run.result.passed), by) == ("CLEAR", [], 1, asked)


def test_no_list_is_asked_for_once_the_limit_is_broken():
    run, asked = listed(ANVIL.replace("750", "450"), {}, PASSES.replace("750", "450"))
    assert ([each.kind for each in run.result.flaws], asked) == (["broken_limit"], [])


def test_a_cost_with_no_figure_comes_off_what_must_be_left():
    question = "I must clear at least $200 after costs. Sales are $900. The stall is $300, and a porter must be hired."
    run, _ = listed(question, dict.fromkeys(("qwen", "gemma"), "stall, porter."), "total = 900 - 300\nlimit = 200")
    assert [each.text[:21] for each in run.result.flaws] == ["The figure for porter"]


@pytest.mark.parametrize(
    ("more", "lacking"),
    [
        ("The anvil has to go too.", "anvil"),
        ("The anvil has to go too. All three would travel together.", "anvil"),
        ("The anvil has to go too. It is 90 kg.", None),
        ("The anvil has to go too, 90 kg stand and all.", None),
        ("The anvil has to go too. The scales said 90 kg.", None),
        ("The anvil is 90 kg. I must strap the anvil down.", None),
        ("The anvil does not have to go.", None),
        ("I like my anvil.", None),
        ("I have to move the whole lot, anvil and all.", None),
    ],
)
def test_which_thing_lacks_a_figure(more, lacking):
    search = agenda_for(TRAILER.format(more), []).tests[0].omissions
    assert (search and search.lacking(Things(things="mower, logs, anvil, piano."))) == lacking


def test_a_thing_may_be_listed_by_its_owner():
    question = TRAILER.format("The blacksmith has to go too.")
    run, _ = listed(question, dict.fromkeys(("qwen", "gemma"), "mower, logs, blacksmith's weight."))
    assert [each.kind for each in run.result.flaws] == ["missing_fact"]


def test_things_that_are_weighed_together_all_have_a_figure():
    question = TRAILER.format("The saw is 9 kg, and the axe, rope and oil about 6 kg together.")
    run, _ = listed(question, dict.fromkeys(("qwen", "gemma"), "mower, saw, axe, rope."), PASSES)
    assert (run.verdict, run.result.findings) == ("CLEAR", [])
