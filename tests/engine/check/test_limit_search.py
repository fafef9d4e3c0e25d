"""A model points to a limit that no cue marks, and code accepts it only if it has the shape of one."""

import pytest

from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.protocol import CheckRequest
from support.scripted import GEMMA, QWEN, run_scripted

SOCKET = "The fuse blows at 3,000 watts. The kettle draws 2,000 watts and the heater 1,200 watts. They cost $90. Go?"
COURSE = "The college requires 60 credits. I have earned 32 credits, and will take 3 modules of 8 credits. Go?"
LOAD = "total = 2000 + 1200\nlimit = 3000"


def searched(question, limit, broken_by, arithmetic=""):
    def script(asked):
        if asked.step == "limit":
            asked.reply |= {"limit": limit, "broken_by": broken_by}
        if asked.step == "test":
            asked.reply["arithmetic"] = arithmetic

    run, author = run_scripted(CheckRequest(question=question), script, (QWEN, GEMMA))
    return run, [each.step for each in author.asked]


@pytest.mark.parametrize("broken_by", ["more", "less"])
def test_it_is_tested_like_any_other_and_is_a_ceiling_unless_something_demands_it(broken_by):
    run, steps = searched(SOCKET, "3,000 watts", broken_by, LOAD)
    (flaw,) = run.result.flaws
    assert flaw.text == "Your plan comes to 3,200 watts, which is 200 watts over “The fuse blows at 3,000 watts”."
    assert steps == ["limit", "test", "test"]


def test_a_floor():
    run, _ = searched(COURSE, "60 credits", "less", "total = 32 + 3 * 8\nlimit = 60")
    assert "4 credits short of “The college requires 60 credits”" in run.result.flaws[0].text


@pytest.mark.parametrize(
    ("limit", "broken_by"), [("2,000 watts", "more"), ("$90", "more"), ("none", "more"), ("3,000 watts", "nothing")]
)
def test_a_part_a_lone_price_or_no_pick_tests_nothing(limit, broken_by):
    run, steps = searched(SOCKET, limit, broken_by)
    assert (steps, run.result.summary) == (["limit", "gaps"], "Nothing here could be tested, so this is no clean bill.")


@pytest.mark.parametrize(
    "question",
    [
        SOCKET.replace("blows at", "allows"),
        "The boat is $6,000, and we would sail it for 20 days. Go?",
        "The room is $300 and the food is $200, so the total is $600. Go?",
        "They send 9,000 words, and I do 450 words an hour. So that comes to 25 hours. Go?",
        "Die Sicherung fliegt bei 3000 W raus. Der Kocher hat 2000 W und die Heizung hat 1200 W. Soll ich das machen?",
    ],
)
def test_no_call_is_spent_where_the_limit_is_worded_or_nothing_could_be_one(question):
    assert agenda_for(question, []).search is None
