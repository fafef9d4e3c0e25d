"""Which of the user's numbers are limits, and which are results that they have worked out."""

import pytest

from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.limit_tests import LimitTest


def claims_in(question):
    return [each.claim.given.written for each in agenda_for(question, []).tests if not isinstance(each, LimitTest)]


@pytest.mark.parametrize(
    ("question", "limits"),
    [
        ("The car must not cost more than $420. Fuel is $70, and I put by $45 for tax.", ["$420"]),
        ("I put by $450 for the trip. Fuel is $70 and the room $200.", ["$450"]),
        ("I can study 8 hours a week and honestly no more than that. It takes 90 hours.", ["8"]),
        ("We can tow 900 kg at most. We have two e-bikes of 26 kg each.", ["900"]),
        ("The pot is $900, and we won't spend more than that. Food is $300 and the band is $700.", ["$900"]),
        ("The slot is 45 minutes, and that is a hard stop. The talk is 30 minutes, the demo 20 minutes.", ["45"]),
        ("We go up to the lake on a train that costs $40. Our budget is $90, and lunch is $30.", ["$90"]),
        ("I must raise at least $900, and have $200 put by. The sale brings in $500.", ["$900"]),
        ("I have at most 60 minutes. The drive is 40 minutes, and I allow 5 minutes for parking.", ["60"]),
        ("Our budget is NZ$900. The bath is $700 and the taps are $300.", ["NZ$900"]),
        ("Our budget is NZ$900. The bath is US$700 and the taps are $300.", []),
        ("Our budget is $900. The cabinet costs more than $400, and the sink is $200.", ["$900"]),
    ],
)
def test_which_numbers_are_limits(question, limits):
    assert [each.limit.given.written for each in agenda_for(question, []).tests] == limits


@pytest.mark.parametrize(
    ("rule", "bound", "said"),
    [
        ("no more than 30% of that", "3000 * 0.3", "$1,100, which is $200 over the $900"),
        ("at most a third of that", "3000 / 3", "$1,100, which is $100 over the $1,000"),
    ],
)
def test_a_limit_that_is_a_share_of_an_amount(rule, bound, said):
    question = f"I take home $3,000 a month, and housing may be {rule}. Rent is $950 and bills are $150. Go?"
    (test,) = agenda_for(question, []).tests
    assert test.limit.formula == bound
    assert rule not in test.task(0)
    assert test.task(0).count(said.rpartition(" ")[2]) == 2
    assert said in test.work_out(f"total = 950 + 150\nlimit = {bound}", 0).outcome.text


@pytest.mark.parametrize(
    ("question", "claims"),
    [
        ("It works out at $40 each. The room is $200 and the cake is $100, and we are 6 people. Go?", ["$40"]),
        ("The pump is $600 and saves $50 a month. It pays for itself in 9 months. Go?", ["9"]),
        ("I sell 40 pies at $5, and pay $60 for the stall. I would therefore clear $160. Go?", ["$160"]),
        ("I sell 40 pies at $5, and pay $60 for the stall. After costs I should be left with $160. Go?", ["$160"]),
        ("I told the six of us that it's $40 each, split evenly. The room is $200 and the cake is $100.", ["$40"]),
        ("Our budget is $900. Rent is $700. The licence works out to $6. Go?", []),
        ("Our budget is $900. Rent is $700. Fares for the two of us come to $60. Go?", []),
        ("Our budget is $900. We buy 4 chairs at $50. The chairs come to $220. Go?", ["$220"]),
        ("Rent is $700 and tax is $80. Gas and water together come to $90. Go?", []),
        ("Rent is $700 and tax is $80. There is parking, which is charged at $30. Go?", []),
    ],
)
def test_claims(question, claims):
    assert claims_in(question) == claims


@pytest.mark.parametrize(
    "question",
    [
        "I haven't had a real break since May. Shall I go to the coast?",
        "My rule, as I promised myself, is that savings never drop below $500. Shall I go to the coast?",
    ],
)
def test_a_remark_or_a_rule_is_no_admitted_gap_or_risky_belief(question):
    assert not agenda_for(question, []).settled


def test_a_deadline_that_is_said_twice_is_still_one_deadline():
    question = "I must be there by 10:00. I leave at 9:00. The bus takes 50 minutes and the walk 20 minutes."
    once, twice = (agenda_for(question + more, []).settled for more in ("", " The doors shut at 10:00."))
    assert [each.text for each in twice] == [each.text for each in once] != []


@pytest.mark.parametrize(
    ("question", "limits"),
    [
        ("We only get 30 days of leave. We had 12 days in Wales, and want 20 days in Peru. Go?", ["30"]),
        ("I have 9,000 forints. The bed is 5,000 and the desk is 4,500. Go?", ["9,000 forints"]),
        ("The talk may run at most 30 minutes. I have 4 minutes of slides, and the film is 20 minutes. Go?", ["30"]),
        ("The can is 90 litres. I've allowed 4 litres a day for tea, 6 a day for washing. Stay ten days?", []),
    ],
)
def test_what_is_spent_or_allowed_for_is_no_limit(question, limits):
    assert [each.limit.given.written for each in agenda_for(question, []).tests] == limits


@pytest.mark.parametrize(("more", "is_read"), [("", True), (" and 20 of gravel", False)])
def test_code_gives_no_reading_of_its_own_that_leaves_a_count_out(more, is_read):
    (test,) = agenda_for(f"The shed holds at most 40 large bags. I will order 30 bags of sand{more}. Go?", []).tests
    assert bool(test.by_code()) == is_read
