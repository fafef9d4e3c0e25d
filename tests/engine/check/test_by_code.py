"""What the check finds with no model."""

import gc
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.planning.sizing import estimated_inspection
from counterpanel_engine.protocols.check import tables
from counterpanel_engine.protocols.check.protocol import CheckRequest
from support.scripted import QWEN, plan_of, run_scripted, setup_of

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
        ("9.00 - 17.30 = 8.5 hours", None),
        ("17.30 - 9.00 = 8.5 Stunden", None),
        ("3/15 - 3/1 = 14 days", None),
        ("37 x $18 = $670", None),
        ("37 x $18 = $680", False),
        ("900 € x 2 Wohnungen = 21.600 € im Jahr", None),
        ("900 € x 2 Wohnungen = 2.600 € im Monat", False),
        ("The hall is $1,200 + catering $2,450 +\nthe band $860 = $4,510.", True),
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


def test_a_sum_that_breaks_across_the_lines_of_a_file_is_read_whole():
    assert flaws("Fine?", memo_txt="The hall is $1,200 + catering $2,450 +\nthe band $860 = $4,510.") == []
    assert len(flaws("Fine?", memo_txt="The hall is $1,200 + catering $2,450 +\nthe band $860 = $4,910.")) == 1


@pytest.mark.parametrize(
    ("plan", "found"),
    [
        ("We open on Friday 6 March 2027.", "You wrote “Friday 6 March 2027”, but that date is a Saturday."),
        ("We open on Saturday 2027-03-06.", None),
        ("We open on 31 April.", "There is no 31 April."),
        ("In June 31 people came.", None),
        ("Registration deadline: 10 May. The course finishes on 28 August.", None),
        ("We leave at 8am and must be there by 10am. The drive takes 90 minutes and the show lasts 3 hours.", None),
    ],
)
def test_only_a_date_that_cannot_be_is_proven_wrong(plan, found):
    assert flaws(plan) == [found] * bool(found)


@pytest.mark.parametrize(
    ("question", "verdict", "said"),
    [
        ("Should I learn the cello?", "UNSURE", "Nothing here could be tested"),
        ("We have $4,000. The coach is $1,150 and the hotel is $3,600.", "UNSURE", "No model is installed"),
        ("We set off at 11pm and must arrive by 2am. The drive takes 7 hours.", "UNSURE", "no clean bill"),
        ("We have $500. Rent of $400 plus food at $300 is $700.", "UNSURE", "no clean bill"),
        ("Rent of $400 plus food at $300 is $700.", "CLEAR", "It rests on 1 test"),
    ],
)
def test_arithmetic_alone_clears_a_plan_only_if_it_took_up_every_amount(question, verdict, said):
    run = checked(question)
    assert (run.verdict, run.passed) == (verdict, verdict == "CLEAR")
    assert said in "\n".join(block.text for block in run_document(run))


PIECES = "$5|0|3|2019|TBC|=|+|x|?|.|,|\n|-|:|9:00|31|May|%|a month|1.200 €|2h35|Friday|1e999".split("|")  # noqa: SIM905


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join)
    | st.text(st.characters(codec="utf-8", min_codepoint=1)),
    st.sampled_from([FORECAST, ACCOUNTS, ACROSS, ",\n"]),
)
def test_any_text_can_be_planned(words, table):
    request = CheckRequest(question=f"Is $4 or $6 fine? {words}", attachments=[Attachment(name="t.csv", text=table)])
    assert [each.name for each in plan_of(request, [QWEN], estimated_inspection).rounds] == ["Check", "Second look"]


def test_a_file_is_inspected_once_however_often_the_question_changes(monkeypatch):
    def found(question):
        return [
            each.status for each in setup_of(CheckRequest(question=question, attachments=files)).agenda.by_code.findings
        ]

    seen, real = [], tables.inspected
    monkeypatch.setattr(tables, "inspected", lambda file: seen.append(file.name) or real(file))
    files = [Attachment(name="a.csv", text="Item,Cost\na,1100\nb,320\nTotal,1870")]
    setup_of(CheckRequest(question="Go?", attachments=files)).agenda.by_code.findings[0].status = "dismissed"
    assert (found("Go? $4 + $3 = $9."), seen) == (["proven", "proven"], ["a.csv"])
    contents = weakref.ref(files[0].contents)
    files[0] = Attachment(name="a.csv", text="Item,Cost\na,1100\nb,320\nTotal,1420")
    gc.collect()
    assert (found("Go?"), contents()) == ([], None)
