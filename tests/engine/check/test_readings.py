"""Models write the tests, and code says only what their readings bear out."""

from dataclasses import replace

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.check import reading
from counterpanel_engine.protocols.check.protocol import CheckRequest
from counterpanel_engine.protocols.check.result import Finding
from counterpanel_engine.protocols.review import costing
from counterpanel_engine.worksheet import text_form
from counterpanel_engine.worksheet.givens import Givens
from counterpanel_engine.worksheet.structure import quantities_of
from counterpanel_models.port import Reply
from counterpanel_resources import load
from support.forms import accepts
from support.scripted import GEMMA, QWEN, model, run_scripted

TRIP = "We have $4,000 for the trip. The coach is $1,150, rooms are $70 a head for 45 people, and lunch is $200."
OVER = "cost = $1150 + $70 * 45\ncheck cost <= $4000"
OVER_BY_MORE = "cost = $1150 + $70 * 45 + $200\ncheck cost <= $4000"
WITHIN = "check $1150 + $70 + 45 + $200 <= $4000"
SMALL = [model(f"{family}-{size}b", family) for family, size in (("smol", 3), ("granite", 2), ("olmo", 1))]


def check(*readings, question=TRIP, models=SMALL, files=(), words="the money covers the trip.", **fields):
    """Each call for a worksheet gets the next of `readings`, and after those nothing usable."""
    left = iter(readings)

    def script(asked):
        if asked.step == "read":
            asked.reply["worksheet"] = f"You count on this: {words}\n{next(left, 'no idea')}"

    attachments = [Attachment(name=name, text=text) for name, text in files]
    return run_scripted(CheckRequest(question=question, attachments=attachments, **fields), script, models)


def statuses(run):
    return [each.status for each in run.result.findings]


def test_two_readings_that_fail_alike_hold_the_plan_and_the_second_is_blind():
    run, author = check(OVER, "left = $4000 - $1150\ncheck left / 45 >= $70")
    (found,) = run.result.findings
    assert found.text == "“The money covers the trip” does not hold: $4,300 against $4,000 is $300 over."
    assert (run.verdict, found.status, found.by) == ("HOLD", "upheld", ["smol-3b", "granite-2b"])
    assert (found.quote, found.working) == ("We have $4,000 for the trip.", "cost: $1150 + $70 × 45 = $4,300")
    second = author.at("read")[1].prompt
    assert "the money covers the trip." in second
    assert "cost =" not in second
    assert [each.written for each in run.result.worksheet.unused] == ["$200"]


@pytest.mark.parametrize(
    ("readings", "verdict", "found"),
    [
        ([WITHIN, WITHIN], "CLEAR", []),
        ([OVER, WITHIN, WITHIN], "CLEAR", ["dismissed"]),
        ([OVER, WITHIN, OVER], "HOLD", ["upheld"]),
        ([OVER, OVER_BY_MORE], "UNSURE", []),
        ([WITHIN, "check $1150 <= $4000"], "UNSURE", []),
        (["check $1150 + $200 <= $4000"] * 2, "UNSURE", []),
        ([OVER], "UNSURE", []),
        ([WITHIN], "UNSURE", []),
        ([], "UNSURE", []),
    ],
)
def test_a_small_models_lone_reading_is_neither_a_question_nor_a_pass(readings, verdict, found):
    run, _ = check(*readings, effort="thorough")
    assert (run.verdict, statuses(run), run.passed) == (verdict, found, verdict == "CLEAR")
    assert bool(run.result.unsure_because) == (verdict == "UNSURE")


@pytest.mark.parametrize(
    ("written", "other", "verdict"),
    [(OVER_BY_MORE, WITHIN, "HOLD"), (OVER, WITHIN, "UNSURE"), (WITHIN, OVER, "UNSURE")],
)
def test_a_small_model_bears_itself_out_only_on_a_flaw_and_if_it_left_nothing_out(written, other, verdict):
    run, _ = check(written, other, written)
    assert run.verdict == verdict
    assert ("no other model confirmed it" in " ".join(each.text for each in run_document(run))) == (verdict == "HOLD")


@pytest.mark.parametrize(
    ("words", "models", "verdict"),
    [
        ("the money covers rooms at $7,200.50.", SMALL, "UNSURE"),
        ("the money covers rooms at $7,200.50.", [QWEN, GEMMA], "HOLD"),
        ("the money covers the rooms.", SMALL, "HOLD"),
    ],
)
def test_small_models_do_not_bear_out_a_number_that_one_of_them_put_in_the_tests_words(words, models, verdict):
    assert check(*["check $1150 + $7200.50 <= $4000"] * 2, words=words, models=models)[0].verdict == verdict


@pytest.mark.parametrize(
    ("day", "models", "verdict"),
    [
        ("6 hour", SMALL, "UNSURE"),
        ("240 minute", SMALL, "UNSURE"),
        ("3 hour", SMALL, "HOLD"),
        ("6 hour", [QWEN, GEMMA], "HOLD"),
    ],
)
def test_small_models_hold_no_plan_that_an_amount_which_they_left_out_could_save(day, models, verdict):
    question = f"I need 24 hours of training, and have done 20 hours. With a {day} course next week, I am there."
    assert check(*["check 20 hours >= 24 hours"] * 2, question=question, models=models)[0].verdict == verdict


@pytest.mark.parametrize(("hours", "verdict"), [(6, "UNSURE"), (3, "HOLD")])
def test_an_amount_that_was_left_out_counts_though_the_table_has_no_unit(hours, verdict):
    question = f"I need 24 to renew, and my log is attached. With the {hours} hour course, I am there."
    files = [("log.csv", "course,done\nSepsis,3\nPain,4.5\nSafety,2\nHeart,8\nSkills,2.5")]
    assert check(*["check 24 hours <= sum(B2:B6)"] * 2, question=question, files=files)[0].verdict == verdict


def test_readings_that_differ_are_both_kept_for_the_user_to_choose_from():
    result = check(OVER, OVER_BY_MORE)[0].result
    assert [each.tests[0].left for each in (result.worksheet, *result.other_readings)] == ["$4,300", "$4,500"]
    assert result.untested == ["“the money covers the trip”: the models' readings differ."]


def test_able_models_that_fail_it_by_different_amounts_leave_a_question():
    run, _ = check(OVER, OVER_BY_MORE, models=[QWEN, GEMMA])
    assert (run.verdict, statuses(run)) == ("UNSURE", ["open"])


@pytest.mark.parametrize(
    ("written", "verdict", "found", "calls"), [(WITHIN, "CLEAR", [], 1), (OVER, "UNSURE", ["open"], 3)]
)
def test_one_reading_counts_if_its_model_was_measured_as_dependable(written, verdict, found, calls):
    run, _ = check(written, models=[replace(QWEN, plans_score=0.95), GEMMA], effort="quick")
    assert (run.verdict, statuses(run), run.calls) == (verdict, found, calls)


def test_a_number_that_nobody_gave_is_named_with_the_value_at_which_it_matters():
    run, _ = check(
        "ferry = unknown\ncheck $1150 + ferry <= $4000", "ferry_fare = unknown\ncheck ferry_fare <= $4000 - $1150"
    )
    (found,) = run.result.findings
    assert (run.verdict, found.kind) == ("HOLD", "missing_fact")
    assert found.text.endswith("hangs on a number that is not given: ferry. The answer turns at $2,850.")


@pytest.mark.parametrize(("guess", "verdict"), [("$3000", "UNSURE"), ("$9000", "HOLD")])
def test_a_failure_that_a_fair_change_in_an_assumption_would_undo_holds_nothing(guess, verdict):
    assert check(*[f"check $1150 + {guess} <= $4000"] * 2)[0].verdict == verdict


def test_a_plain_conversion_is_no_assumption():
    question = "The backup is 450 GB and our line does 40 Mbps. It must be done in 24 hours."
    run, _ = check(*["check 450 * 1000 * 8 / 40 / 3600 <= 24 hours"] * 2, question=question)
    assert run.verdict == "HOLD"


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("check cost <= $4000", "no line above it is called cost"),
        ("cost = $4000\ncheck cost <= $4000", "tests nothing"),
        ("check $900 + $35 <= $777", "tests nothing"),
        ("check $1150 + 45 kg <= $4000", "unlike things"),
    ],
)
def test_code_refuses_with_a_reason_and_the_model_tries_again(written, reason):
    run, author = check(written, OVER, OVER)
    assert reason in author.at("read")[1].prompt
    assert run.verdict == "HOLD"


def test_the_first_reader_tries_another_method_before_the_seconds_failure_is_let_go():
    run, author = check("check $1150 + $70 * 45 + $4000 <= $4000", OVER, OVER)
    assert [each.model for each in author.at("read")] == ["smol-3b", "granite-2b", "smol-3b"]
    assert run.result.findings[0].by == ["granite-2b", "smol-3b"]


@pytest.mark.parametrize(
    ("written", "verdict", "is_asked_again"),
    [
        (f"tax = included\n{OVER}", "HOLD", False),
        (f"{OVER}\ncheck coach_booked = true", "HOLD", False),
        (f"{WITHIN}\ncheck coach_booked = true", "UNSURE", True),
    ],
)
def test_what_a_small_model_adds_to_a_failing_test_does_not_cost_its_reply(written, verdict, is_asked_again):
    run, author = check(*[written] * 4)
    assert (run.verdict, any(each.is_retry for each in author.at("read"))) == (verdict, is_asked_again)


def test_the_finding_is_the_comparison_that_both_readings_share():
    idle = "check $200 >= $1150"
    (found,) = check(f"{idle}\n{OVER}", OVER)[0].result.findings
    assert "$300 over" in found.text
    lacking = "ferry = unknown\ncheck $1150 + ferry <= $4000"
    assert [each.kind for each in check(f"{idle}\n{lacking}", lacking)[0].result.findings] == ["missing_fact"]


BOOKING = "Ana is out 9:00-10:00. Ben is out 9:30-12:00 and 14:00-15:00. Can we meet 11:30-12:30?"
BUSY = """meeting = 11:30 to 12:30
check not overlap(meeting, ana = 9:00 to 10:00)
check not overlap(meeting, cal = none)
check not overlap(meeting, ben = 9:30 to 12:00, 14:00 to 15:00)"""


def test_a_test_may_take_several_comparisons_and_the_one_that_fails_is_shown():
    form = reading.form([], 1, Givens(BOOKING))
    assert accepts(form, f"You count on this: both are free.\n{BUSY}{reading.END}")
    (found,) = check(BUSY, BUSY, question=BOOKING, words="both are free.")[0].result.findings
    assert (found.status, "30 minutes over" in found.text) == ("upheld", True)
    assert "ben" in found.working
    assert "ana" not in found.working


CASH = [("plan.csv", "Month,Net cash flow ($000)\nJan,-30\nFeb,\nMar,-25\nApr,10\n")]


@pytest.mark.parametrize(
    ("table", "series"),
    [
        ("Month,Profit\nJan,2000\nFeb,-4000\nMar,300\nApr,1950", {"Profit": "B2:B5"}),
        ("Month,Rent\nJan,2000\nFeb,2000\nMar,2000", {"Rent": "B2:B4"}),
        ("Item,2026,2027,2028\nProfit,2000,-5,1999", {"Profit": "B2:D2"}),
        ("Year,Profit\n2026,5\n2027,2027\n2028,-9", {"Profit": "B2:B4"}),
    ],
)
def test_an_amount_that_could_be_a_year_stays_in_its_series(table, series):
    (grid,) = Givens("", [Attachment(name="plan.csv", text=table)]).grids
    assert {each.name: each.range for each in grid.series} == series


def test_a_balance_runs_through_a_table_in_the_unit_of_its_heading():
    unscaled, scaled = (f"cash = lowest($50000, net_cash_flow{more})\ncheck cash >= 0" for more in ("", " * 1000"))
    run, author = check(unscaled, scaled, scaled, question="We have $50,000 in the bank. Fine?", files=CASH)
    assert "is in thousands" in author.at("read")[1].prompt
    (found,) = run.result.findings
    assert (found.text, found.cells) == ("Your cash runs out in March, at −$5,000.", ["plan!B2", "plan!B4", "plan!B5"])


def test_a_figure_that_stands_beside_its_label_can_be_used_by_that_name():
    files = [("costs.csv", "Item,Cost\nFit-out,$900\nDeposit (3 months),$300\n")]
    run, _ = check(*["check fit_out + deposit <= $1000"] * 2, question="We have $1,000.", files=files)
    assert run.result.findings[0].cells == ["costs!B2", "costs!B3"]


def test_a_finding_is_in_the_language_of_the_plan():
    question = "Wir haben höchstens 1.500 € für die Reise, und das Zimmer kostet 1.600 €. Sollen wir es buchen?"
    run, _ = check(*["check 1.600 € <= €1500"] * 2, question=question, words="das Geld reicht.")
    assert run.result.findings[0].text == "„Das Geld reicht“ stimmt nicht: €1,600 gegenüber €1,500 sind €100 zu viel."


def test_every_language_has_every_phrase_with_the_same_blanks():
    def blanks(phrases):
        return {key: sorted(each.partition("}")[0] for each in text.split("{")[1:]) for key, text in phrases.items()}

    english, *others = load("phrases").values()
    assert [blanks(each) for each in others] == [blanks(english)] * 5


def test_a_long_document_is_read_by_its_headings_and_figures_and_says_so():
    filler = "The team walks the site and writes down what it sees. " * 60
    stages = "".join(
        f"## Stage {name}\n\n{filler}It costs ${cost}. {filler}\n\n" for name, cost in (("A", 700), ("B", 450))
    )
    files = [("offer.md", f"# Survey\n\nThe whole costs $1,300.\n\n{stages}")]
    run, author = check(*["check $700 + $450 = $1300"] * 2, question="Approve?", files=files)
    assert "## Stage B\nIt costs $450." in author.at("read")[0].prompt
    assert "walks" not in author.at("read")[0].prompt
    assert (run.verdict, run.result.findings[0].where) == ("HOLD", "offer.md, line 3")
    assert "only the headings and the passages that hold figures" in run.result.untested[0]


@pytest.mark.parametrize(("effort", "parts"), [("quick", 1), ("normal", 3)])
def test_what_does_not_fit_one_prompt_is_read_in_parts_as_far_as_the_effort_allows(effort, parts):
    files = [("list.txt", "\n".join(f"The item with number {each} costs ${each + 7}." for each in range(100, 700)))]
    run, author = check(question="Approve?", files=files, effort=effort)
    assert len({asked.prompt for asked in author.at("read") if not asked.is_retry}) == parts
    assert any("There was no room for the last" in each for each in run.result.untested)


NDA = [
    ("nda.txt", "This agreement is made between us and the seller.\nYou shall not show the papers to any third party.")
]


@pytest.mark.parametrize(
    ("models", "picks", "ruling", "found"),
    [
        ([QWEN, GEMMA], (2, 2), "forbids", ["upheld"]),
        ([QWEN, GEMMA], (2, 2), "allows", []),
        (SMALL, (2, 2), "forbids", ["open"]),
        (SMALL, (2, 2), "allows", []),
        (SMALL, (2, 1), "forbids", []),
    ],
)
def test_a_clause_holds_a_plan_only_on_the_word_of_two_able_readers(models, picks, ruling, found):
    left = iter(picks)
    files = [Attachment(name=name, text=text) for name, text in NDA]
    request = CheckRequest(question="May I show my adviser the papers?", attachments=files)
    run, _ = run_scripted(request, lambda asked: asked.reply.update(passage=next(left), ruling=ruling), models)
    assert [(each.status, each.where) for each in run.result.findings] == [(each, "nda.txt, line 2") for each in found]


@pytest.mark.parametrize(("form", "verdict", "found"), [(OVER, "HOLD", ["proven"]), (WITHIN, "CLEAR", [])])
def test_the_users_own_worksheet_needs_no_model(form, verdict, found):
    run, _ = check(worksheet=text_form.read(form, Givens(TRIP), "user"))
    assert (run.verdict, statuses(run), run.calls) == (verdict, found, 0)
    assert "You confirmed this reading." in [block.text for block in run_document(run)]


def test_a_confirmed_worksheet_clears_neither_a_clause_nor_an_amount_that_came_later():
    own = text_form.read(WITHIN, Givens(TRIP), "user")
    clause = Finding(kind="contradiction", status="upheld", text="It is forbidden.", quote="No trips.", where="rules")
    assert check(worksheet=own, clauses=[clause])[0].verdict == "HOLD"
    assert check(worksheet=own, added_amounts=["$500"])[0].result.unsure_because.startswith("Your worksheet does not")


def test_confirmed_options_are_shown_with_their_totals():
    own = text_form.read("a = $1150 + $200\noption a: Coach\nb = $70 * 45\noption b: Rooms", Givens(TRIP), "user")
    assert next(run_document(check(worksheet=own)[0])).text == "Coach: $1,350; Rooms: $3,150"


def test_a_finding_that_the_user_dismissed_holds_nothing():
    question = "Rent $1,000 + power $200 = $1,400."
    (wrong,) = check(question=question, models=[])[0].result.flaws
    run, _ = check(question=question, models=[], dismissed=[wrong.text])
    assert (run.verdict, statuses(run)) == ("UNSURE", ["dismissed"])


def test_a_fault_that_leaves_the_plan_unread_fails_the_run():
    run, _ = run_scripted(CheckRequest(question=TRIP), lambda asked: Reply("", "error", "the server is down"), SMALL)
    assert (run.status, run.verdict) == ("failed", None)


def test_the_worked_examples_can_be_written_and_worked_out_from_their_own_numbers():
    examples = load("worksheet_examples")
    sheets = [reading.Reader(reading.givens_of_example(e)).worksheet(e["worksheet"], "") for e in examples["example"]]
    sheets += [costing.worksheet_of(e["worksheet"], "", reading.givens_of_example(e), "") for e in examples["costing"]]
    assert not [each for sheet in sheets for each in quantities_of(sheet) if each.source == "assumed"]
    assert all(
        accepts(reading.form([], 3, Givens("£ $ € at 9:00 or 10:00")), reply) for _, reply in reading.lesson().examples
    )
