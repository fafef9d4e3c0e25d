"""What the check finds with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.protocol import CheckRequest
from support.scripted import run_scripted

FORECAST = "Month,Sales,Rent,Profit\nJan,$2000,$900,-$5000\nFeb,$4000,$900,-$3000\nMar,$8000,$900,$1000\n"
FORECAST += "Year 1,$14000,$2700,-$7000\n"
ACROSS = ",Jan,Feb,Mar,Total\nSales,$2000,$4000,$8000,$14000\nNet cash flow,-$5000,-$3000,$1000,-$7000\n"
ACCOUNTS = ',2024,2023\nSales,"1,200","1,000"\nOther sales,50,TBC\nWages,300,400\n'


def checked(question, **files):
    attachments = [Attachment(name=name.replace("_", "."), text=text) for name, text in files.items()]
    return run_scripted(CheckRequest(question=question, attachments=attachments), models=[])[0]


def flaws(question, **files):
    return [each.text for each in checked(question, **files).result.flaws]


@pytest.mark.parametrize(
    ("written", "is_right"),
    [
        ("1.200 € + 350 € = 1.550 €", True),
        ("1.200 € + 350 € = 1.650 €", False),
        ("300 users x $10/month = $36,000 ARR", True),
        ("$49 x 1,020 = $50,000", True),
        ("$49 x 1,020 = $55,000", False),
        ("4 x 250 g = 1 kg", True),
        ("4 x 250 g = 2 kg", False),
        ("2 hours + 45 minutes = 165 minutes", True),
        ("$400 - 10% - 5% = $342", True),
        ("$400 - 10% - 5% = $340", True),
        ("$400 - 10% - 5% = $385", False),
        ("$100 + 20% tax + $5 = $125", True),
        ("$1,500 a month x 12 = $18,000 a year", True),
        ("$1,500 a month x 12 = $15,000 a year", False),
        ("Rent $1,000 + power $200 = $1,400", False),
        ("$1,000 (rent) + $200 (power) = $1,200", True),
        ("Rent of $900 plus food at $300 comes to $1,100.", False),
        ("Revenue for 2021/22 = $3.4 million", None),
        ("2x + 5 = 15", None),
        ("17 / 5 = 3 remainder 2", True),
        ("I buy 2 chairs at $10 plus delivery at $5 is $25.", None),
        ("Rent of $900 plus food at $10 a day is $1,200 a month.", None),
        ("Rent of $900 plus half of $300 is $1,050.", None),
    ],
)
def test_written_sums(written, is_right):
    result = checked(written).result
    assert (bool(result.passed), bool(result.flaws)) == (is_right is True, is_right is False)


def test_a_wrong_sum_holds_the_plan_and_shows_the_users_words_and_the_working():
    run = checked("Fine?", memo_txt="We grow.\nRent $1,000 + power $200 = $1,400. So we sign.")
    (found,) = run.result.findings
    assert (run.verdict, run.passed, run.calls, run.result.summary) == ("HOLD", False, 0, "1 flaw found.")
    assert (found.kind, found.status, found.where) == ("wrong_figure", "proven", "memo.txt, line 2")
    assert (found.quote, found.working) == ("Rent $1,000 + power $200 = $1,400.", "$1,000 + $200 = 1,200")


@pytest.mark.parametrize("forecast", [FORECAST, ACROSS])
def test_a_running_balance_is_added_up_unasked(forecast):
    runs_out = "Your cash runs out in February, and falls to −$2,000 in February."
    assert flaws("We have $6,000 in the bank. Open?", plan_csv=forecast) == [runs_out]
    kept, *_ = checked("We have $9,000 in the bank. Open?", plan_csv=forecast).result.passed
    assert kept.text == "Your cash never runs out. Its lowest point is $1,000 in February."


def test_the_balance_starts_from_what_is_left_after_the_first_costs():
    sheet = f"{FORECAST}\nFit-out,$16000\nCash in bank,$20000\nLeft after opening,$4000\n"
    assert flaws("Open?", plan_csv=sheet) == ["Your cash runs out in January, and falls to −$4,000 in February."]


@pytest.mark.parametrize("more", ["Our old shop makes $2,000 profit a month.", "We have an overdraft of $500."])
def test_a_balance_that_another_reading_could_save_is_only_a_question(more):
    run = checked(f"We have $6,000 in the bank. {more} Open?", plan_csv=FORECAST)
    assert (run.verdict, run.result.open_findings[0].kind) == ("CLEAR", "broken_limit")


def test_a_forecast_with_no_opening_cash_says_how_much_it_needs():
    assert "needs $8,000 of cash" in checked("Open?", plan_csv=FORECAST).result.findings[0].text


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("Sales rose by 20% from 2023 to 2024.", None),
        ("Sales grew by $200,000 in 2024, from 1,000 to 1,200.", None),
        ("What was the change in wages between 2023 and 2024? I make it -100.", None),
        ("Sales rose by 16.7% from 2023 to 2024.", "“Sales” changed by +20.0% from 2023 to 2024"),
        ("Wages rose by 25% in 2024.", "“Wages” changed by -25.0% from 2023 to 2024"),
        ("Other sales rose by 10 in 2024.", "The 2023 figure for “Other sales” is not given"),
    ],
)
def test_a_change_is_worked_out_from_the_table(said, found):
    result = checked(said, accounts_csv=ACCOUNTS).result
    assert [each.text[: len(found or "")] for each in result.flaws] == [found] * bool(found)
    assert bool(result.passed) == (not found)


def test_a_memos_figure_is_held_against_its_sheet():
    sheet = "Item,Cost\nFit-out,$16000\nDeposit,$3000\n"
    assert flaws("The sheet shows a deposit of $2,500.", costs_csv=sheet) == [
        "You wrote $2,500, but the table has $3,000 for “Deposit”."
    ]
    assert checked("The deposit is $2,500.", costs_csv=sheet).result.findings[0].status == "open"
    assert checked("The deposit is $3,000.", costs_csv=sheet).result.summary == "1 figure right."


@pytest.mark.parametrize(
    ("plan", "found"),
    [
        (
            "I plan to book Monday, 10:30 to 11:00.",
            "Your time of 10:30 to 11:00 clashes with Ana's booking of 10:00 to 11:00.",
        ),
        ("I plan to book Monday, 11:00 to 12:00.", None),
        ("I plan to book Tuesday, 10:30 to 11:00.", None),
        ("Can we meet on Monday at 1:30pm for an hour?", "clashes with Ben's booking of 2-4pm."),
        ("Office hours are 9:00 to 17:00. I plan to book Monday, 17:00 to 18:00.", "falls outside 9:00 to 17:00."),
        ("Ana is optional. I plan to book Monday, 10:30 to 11:00.", None),
    ],
)
def test_clashing_times(plan, found):
    said = flaws(f"Ana is busy on Monday from 10:00 to 11:00. Ben has a class on Monday, 2-4pm. {plan}")
    assert [each[-len(found or "") :] for each in said] == [found] * bool(found)


@pytest.mark.parametrize(
    ("plan", "found"),
    [
        ("We open on Friday 6 March 2027.", "You wrote “Friday 6 March 2027”, but that date is a Saturday."),
        ("We open on Saturday 6 March 2027.", None),
        ("We open on 31 April.", "There is no 31 April: that month has 30 days."),
        (
            "It must be done by 1 June. We start on 10 May, and it takes 4 weeks.",
            "Your dates miss the deadline of 1 June by 6 days.",
        ),
        ("It must be done by 1 June. We start on 10 May, and it takes 3 weeks.", None),
        (
            "The deadline is December 28. The parts arrive on January 3.",
            "Your dates miss the deadline of December 28 by 6 days.",
        ),
    ],
)
def test_dates(plan, found):
    assert flaws(plan) == [found] * bool(found)


@pytest.mark.parametrize(
    ("start", "more", "status", "said"),
    [
        ("10 am", "", "proven", "Starting at 10 am, your timings miss 1:30 pm by 25 minutes."),
        ("10 am", "The flight is 2 hours.", "proven", "by at least 25 minutes."),
        ("9 am", "The flight is 2 hours.", "open", "by 85 minutes, if all of them come before it."),
        ("9 am", "", None, "leave 35 minutes to spare between 9 am and 1:30 pm."),
    ],
)
def test_a_days_timings_are_added_up(start, more, status, said):
    legs = "The drive is 3 hours 10 minutes, and lunch is 45 minutes."
    result = checked(f"The gate shuts at 1:30 pm. I leave at {start}. {legs} {more}").result
    (outcome,) = result.findings + result.passed
    assert (getattr(outcome, "status", None), outcome.text[-len(said) :]) == (status, said)


@pytest.mark.parametrize(
    ("total", "found"), [("1300", "“Total” is 1,300 under “cost”, but its rows add up to 1,200."), ("1200", None)]
)
def test_a_tables_total_is_held_against_its_rows(total, found):
    result = checked(
        "Fine?", costs_csv=f"item,rate,cost\nrent,7,700\npower,2,200\nfood,4,300\nTotal,4.3,{total}\n"
    ).result
    assert ([each.text for each in result.flaws], bool(result.passed)) == ([found] * bool(found), not found)


def test_a_risky_premise_and_an_admitted_gap_are_put_as_questions():
    run = checked("I will buy gold, because it always goes up. I have not seen the fees. Good?")
    assert [(each.kind, each.status) for each in run.result.findings] == [
        ("missing_fact", "open"),
        ("false_premise", "open"),
    ]
    assert run.result.findings[1].quote == "I will buy gold, because it always goes up."


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Should I learn the cello?", "Nothing here could be tested, so this is no clean bill."),
        (
            "Wir haben höchstens 500 Euro, und das Zimmer kostet 600 Euro. Sollen wir es buchen?",
            "in German were not tested",
        ),
        ("We can spend $500. The room is $600. Book it?", "No model is installed"),
    ],
)
def test_what_was_not_tested_is_said(question, said):
    assert said in "\n".join(block.text for block in run_document(checked(question)))


PIECES = [
    "$5",
    "0",
    "3",
    "2019",
    "TBC",
    "at most",
    "=",
    "+",
    "so it is",
    "?",
    ".",
    ",",
    "\n",
    "-",
    ":",
    "9:00",
    "to",
    "May",
    "%",
    "a month",
    "we have",
    "change",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join) | st.text(),
    st.sampled_from([FORECAST, ACCOUNTS, ACROSS, ",\n"]),
)
def test_any_text_can_be_read(question, table):
    agenda = agenda_for(question, [Attachment(name="t.csv", text=table)])
    assert all(test.form(method).grammar() for test in agenda.tests for method in (0, 1))


@pytest.mark.parametrize(
    ("legs", "said"),
    [
        ("It is 50 minutes to the shop, 40 to queue and 15 to walk on.", ["miss 6 by 15 minutes."]),
        (
            "It is 50 minutes to the shop, where it is $40 to park.",
            ["leave 40 minutes to spare between 4:30 pm and 6."],
        ),
        ("It is 10 minutes to the shop. Each of the 5 fittings takes 25 minutes.", []),
    ],
)
def test_a_bare_hour_and_a_unit_that_is_said_once(legs, said):
    result = checked(f"I finish at 4:30 pm and the creche shuts at 6. {legs}").result
    outcomes = [each for each in result.findings + result.passed if each.working]
    assert [each.text[-len(end) :] for each, end in zip(outcomes, said, strict=True)] == said


@pytest.mark.parametrize(
    ("rest", "is_named"),
    [("The talk lasts [TBC] minutes.", True), ("The start time is TBD.", True), ("Is that mad ?? Tell me.", False)],
)
def test_a_blank_that_no_test_needed_is_still_named(rest, is_named):
    result = checked(f"Rent of $400 plus food at $300 is $700. {rest}").result
    assert (result.flaws, len(result.passed)) == ([], 1)
    assert any(rest[:-1] in each and "still open" in each for each in result.untested) == is_named
