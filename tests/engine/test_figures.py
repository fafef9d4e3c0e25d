import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.figures.check import check_figures
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.review.request import ReviewRequest
from support.scripted import run_scripted

QUESTION = "I have $5,000 and three months. My product has 200 free users. What should I do?"
FILES = [Attachment(name="costs.csv", text="item,count,cost\nhosting,120,340\n")]


def marks(statement, question=QUESTION, files=()):
    figures = check_figures([statement], Material(question, files))
    return " ".join("wrong" if each.right is False else each.mark for each in figures)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("The 200 users will not last 3 months.", "found found"),
        ("5000 dollars is all that there is.", "found"),
        ("Build three features and charge $200.", "assumed assumed"),
        ("A B2B pivot in Q3 is risky.", ""),
        ("5% of 200 users is 10 customers.", "assumed found recomputed"),
        ("5% of 200 users is 12 customers.", "assumed found wrong"),
        ("200 users x 5% x $10 = $1,000 a month.", "found assumed assumed wrong"),
        ("(200 - 50) * $10 = $1,500", "found assumed assumed recomputed"),
        ("$5,000 / 3 = $1,667", "found found recomputed"),
        ("$5,000 divided by three months is $2,000.", "found found wrong"),
        ("$5,000 / 3 is about $1,700.", "found found recomputed"),
        ("You can spend $1,667 a month.", "recomputed"),
        ("Spend $2,000 of the $5,000, leaving $3,000.", "assumed found recomputed"),
        ("If 5% of the 200 users pay $20, that brings $200.", "assumed found assumed recomputed"),
        ("$5,000 + 10% = $5,500", "found assumed recomputed"),
        ("1,230 × 1,000 = 1.2 million", "assumed assumed recomputed"),
    ],
)
def test_marks(statement, expected):
    assert marks(statement) == expected


@pytest.mark.parametrize(
    "statement",
    [
        "5% of 200 users is $100 a month.",
        "2 hours + 30 minutes = 2.5 hours",
        "$10 a month × 2 years = $240",
        "2^3 + 1 = 9",
        "$5,000 / 3 months is $1,700 a month.",
        "Revenue of 20 users at $10 minus $50 hosting is $150.",
        "$100 + 20% tax + $5 = $125",
        "20 x 50 cents = $10",
        "200 x $10 = $24,000 a year.",
        "$5,000 / $500 per week = 2.5 months",
        "5% of 200 users gives 4 months of runway.",
        "$10 - $20 is $15 on average.",
        "A 50/50 split is 2 equal shares.",
        "200 users on the free tier today × 5% × $10 = $100",
        "5-10% of 200 users is 10-20 customers.",
        "$5,000 - $1,000 = $4,000 - $0 = $4,000",
    ],
)
def test_what_is_not_a_plain_sum_is_never_called_wrong(statement):
    assert "wrong" not in marks(statement)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("You bake 2,019 loaves.", "assumed"),
        ("You opened in 2019.", "found"),
        ("The rent is $3,000 a year.", "assumed"),
        ("The rent is $3,000 a month.", "found"),
        ("The deposit, which is $3,000, is steep.", "assumed"),
        ("A monthly profit of $85,000 is good.", "assumed"),
        ("Revenue of $85,000 is good.", "found"),
    ],
)
def test_a_mark_does_not_vouch_for_a_number_that_is_used_for_something_else(statement, expected):
    sheet = Attachment(name="plan.csv", text="Period,Revenue,Profit\nYear 1,$85000,$900\nYear 2,$99000,$950\n")
    assert marks(statement, "We opened in 2019. The shop is $3,000 a month.", [sheet]) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("January shows a loss of $700.", "found"),
        ("January shows a profit of $700.", "assumed"),
        ("You have $9,000 in the bank, $4,100 in deposit.", "found found"),
    ],
)
def test_the_users_own_figures_are_not_called_assumed(statement, expected):
    sheet = Attachment(name="plan.csv", text="Month,Profit\nJan,-$700\nFeb,$950\n")
    assert marks(statement, "I have $9,000 in the bank. The deposit is $4,100.", [sheet]) == expected


def test_an_amount_that_the_check_worked_out_is_no_assumption():
    (figure,) = check_figures(["You are $350 short."], Material(QUESTION), "Your cash falls to −$350.")
    assert figure.note == "in the check's working"


def test_an_uneven_figure_of_the_checks_needs_no_unit_but_a_small_one_does():
    said = ["The change is +3,989.", "It takes 4 weeks.", "It costs $3,989."]
    figures = check_figures(said, Material(QUESTION), "It changed by +3,989 from one to the other, in 4 rows.")
    assert [each.mark for each in figures] == ["found", "assumed", "assumed"]


def test_other_scripts():
    assert marks("200人 × 5% = 12人です。", "無料ユーザーが200人います。") == "found assumed wrong"


def test_a_figure_from_a_table_is_cited_by_its_line():
    found = check_figures(["Hosting costs $340, not 120,340."], Material(QUESTION, FILES))
    assert [(each.mark, each.where) for each in found] == [("found", "costs.csv, line 2"), ("assumed", None)]


@given(st.integers(2, 9999), st.integers(2, 999), st.integers(0, 9))
def test_a_product_is_right_only_if_it_is(first, second, error):
    assume(not error or (first * second + error) % 100)
    last = marks(f"So {first:,} × {second} = {first * second + error:,}.", "Well?").split()[-1]
    assert last == ("wrong" if error else "recomputed")


@given(st.text(alphabet="0123456789 .,%$=+-×/()xofis") | st.text())
def test_any_text_can_be_checked(statement):
    assert all(each.text in statement for each in check_figures([statement], Material(QUESTION)))


def test_reviewers_the_judge_and_the_reader_see_the_marks():
    def script(asked):
        if asked.step == "report":
            asked.reply["arguments"]["1"] = "At a guess, 5% of the 200 users is 10 paying customers."
        if asked.step == "review":
            asked.reply["oppositions"]["1"] = "The budget of $5,000 / 3 = $2,000 a month is too small."
        if asked.step == "judge":
            asked.reply["recommendation"] = "Charge $49 from next week on."

    run, author = run_scripted(ReviewRequest(question=QUESTION), script)
    forecast = "recomputed: 5% × 200; rests on 5%, which nobody supplied"
    for asked in author.at("review") + author.at("judge"):
        assert f"200 (given by the person); 5% (assumed); 10 ({forecast})" in asked.prompt
    assert "wrong: $5,000 / 3 is 1,666.67" in author.at("judge")[0].prompt
    report = "\n".join(block.line for block in run_document(run))
    assert "At a guess, 5% of the 200 users is 10 paying customers." in report
    assert all(each in report for each in ("assumption: 5%; 10.", "assumption: $49.", "got wrong: $2,000 ($5,000 / 3"))
    assert "1 recomputed and right; 1 recomputed and wrong; 2 assumed by a model" in report
