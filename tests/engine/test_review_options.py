"""A review lists the options, costs each, holds each against the needs, and leaves nothing unweighed."""

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.forms.contract import Form, layout
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.review.framing import Framed
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.reports.blocks import linear
from counterpanel_engine.rounds.events import Attempt, Costed
from counterpanel_engine.worksheet import text_form
from counterpanel_engine.worksheet.givens import Givens
from support.forms import accepts
from support.scripted import GEMMA, QWEN, model, run_scripted

QUESTION = (
    "Our oven costs $900 a year in repairs. I lean to renting one. The bread must be ready by 6:00. "
    "My sister hates any change. Should I keep it or rent?"
)
QUOTE = Attachment(name="quote.txt", text="The rent is $100 a month, plus $250 to install.\nIts timer starts at 6:30.")
KEEP, RENT = "Keep the oven", "Rent an oven"
COSTS = {KEEP: "repairs = $900 * 2\ntotal = repairs", RENT: "rent = $100 * 24\nfitting = $250\ntotal = rent + fitting"}
SMALL = [model("smol-3b", "smol"), model("granite-2b", "granite")]


def review(script=lambda asked: None, models=(QWEN, GEMMA), costs=COSTS, effort="normal", **user):
    def answering(asked):
        if asked.step == "frame":
            asked.reply |= {"options": [KEEP, RENT], "leaning": 2, "can_be_costed": "yes", "period": "2 years"}
            asked.reply["needs"] = [{"passage": 3, "need": "have the bread ready by 6:00"}]
        if asked.step == "read" and (option := asked.prompt.partition("option alone: ")[2].partition("\n")[0]):
            asked.reply["worksheet"] = costs.get(option, "total = unknown")
        if asked.step == "needs":
            for each in asked.reply["needs"].values():
                each["comparison"] = "none"
            asked.reply["needs"]["2"] |= {"passage": 7, "comparison": "6:30 <= 6:00", "standing": "met"}
        return script(asked)

    request = ReviewRequest(question=QUESTION, attachments=[QUOTE], seed=1, effort=effort)
    return run_scripted(request, answering, models, **user)


def lines(run):
    return [block.line for block in linear(run_document(run))]


def test_each_option_is_costed_twice_and_held_against_each_need():
    run, author = review()
    keep, rent = run.result.comparison.options
    assert [(each.name, each.total, each.settled) for each in (keep, rent)] == [(KEEP, 1800, True), (RENT, 2650, True)]
    assert [(each.label, each.shown, each.where) for each in rent.amounts][1] == (
        "fitting",
        "$250",
        ["quote.txt, line 1"],
    )
    # The readers said that it was met, and code compared the two times.
    assert [(each.met, each.quote) for each in rent.requirements] == [(False, "Its timer starts at 6:30.")]
    assert run.result.comparison.turning == "“Rent an oven” would draw level if rent had $64.58 in place of $100."
    for step in ("report", "review", "judge"):
        assert all("Rent an oven: $2,650" in each.prompt and "FAILS" in each.prompt for each in author.at(step))


def test_the_totals_are_told_before_the_check_and_the_specialists():
    events = []
    review(listener=events.append)
    first, at = [at for at, each in enumerate(events) if isinstance(each, Costed)]
    assert events[first].totals[0] == (KEEP, "Unsettled: $1,800")
    assert {each.round for each in events[:first] if isinstance(each, Attempt)} == {"Options", "Costing"}
    assert events[at] == Costed("Cost over 2 years", [(KEEP, "$1,800"), (RENT, "$2,650")])
    assert {e.round for e in events[:at] if isinstance(e, Attempt)} == {"Options", "Costing", "Second costing"}


def test_the_gap_between_two_settled_totals_is_no_assumption():
    def script(asked):
        if asked.step == "judge":
            asked.reply["points"][0]["point"] = "Renting the oven costs $850 more, or perhaps $860."

    figures = review(script)[0].result.judgment.figures
    assert [(e.text, e.mark) for e in figures if "Renting" in e.statement] == [("$850", "found"), ("$860", "assumed")]


def test_money_that_comes_in_is_shown_with_its_sign_under_its_own_name():
    run, _ = review(costs=COSTS | {RENT: "rent = $100 * 24\nrepairs = $900\ntotal = rent - repairs"})
    assert [(e.label, e.shown) for e in run.result.comparison.options[1].amounts][1] == ("repairs", "−$900")


def test_a_total_on_which_readings_differ_is_never_given_as_fact():
    def script(asked):
        if asked.model == "gemma" and f"option alone: {RENT}" in asked.prompt:
            asked.reply["worksheet"] = "total = $100 * 24"

    def third(asked):
        return "" if asked.step == "read" and "a line of its own" in asked.prompt else script(asked)

    run, _ = review(third)
    assert not run.result.comparison.options[1].settled
    assert any("Unsettled: $2,650 or $2,400" in each for each in lines(run))


@pytest.mark.parametrize(("rent", "is_settled"), [(COSTS[RENT], True), ("total = $100 * 24", False)])
def test_small_models_settle_no_total_while_an_amount_is_left_out(rent, is_settled):
    run, author = review(models=SMALL, costs=COSTS | {RENT: rent})
    assert [each.settled for each in run.result.comparison.options] == [is_settled] * 2
    assert ("$1,800" in author.at("judge")[0].prompt) == is_settled
    assert sum("option alone" in each.prompt for each in author.at("read")) == (4 if is_settled else 2)
    assert (run.verdict, run.result.gate.rule) == ("HOLD", "small-judge" if is_settled else "uncosted")
    assert any("cannot tell which is cheaper" in each for each in lines(run)) != is_settled


def test_advice_is_held_when_no_model_could_cost_any_option():
    run, _ = review(models=SMALL, costs=dict.fromkeys(COSTS, "rent = $100"))
    assert not any(each.amounts for each in run.result.comparison.options)
    assert (run.verdict, run.result.gate.rule) == ("HOLD", "uncosted")


@pytest.mark.parametrize(("models", "calls"), [(SMALL, (2, 0)), ((QWEN, GEMMA), (4, 2))])
def test_a_quick_review_spares_only_small_models_their_second_look(models, calls):
    _, author = review(models=models, effort="quick")
    assert (sum("option alone" in each.prompt for each in author.at("read")), len(author.at("needs"))) == calls


@pytest.mark.parametrize(("comparison", "calls", "met"), [("6:30 <= 6:00", 2, False), ("9:00 <= 8:30", 1, None)])
def test_a_second_small_model_weighs_the_needs_only_if_the_first_compared_real_figures(comparison, calls, met):
    def script(asked):
        if asked.step == "needs":
            asked.reply["needs"]["2"]["comparison"] = comparison

    run, author = review(script, SMALL)
    assert (len(author.at("needs")), run.result.comparison.options[1].requirements[0].met) == (calls, met)


@pytest.mark.parametrize(("models", "is_kept"), [(SMALL, False), ((QWEN, GEMMA), True)])
def test_a_small_judges_point_with_an_invented_figure_is_left_out(models, is_kept):
    def script(asked):
        if asked.step == "judge":
            asked.reply["points"][0]["point"] = "The oven will cost you $7,070 in lost sales."

    run, _ = review(script, models)
    assert any("$7,070" in each for each in lines(run)) == is_kept
    assert len(run.result.judgment.points) >= 2


def test_advice_that_fails_a_need_or_costs_more_is_held_and_says_so():
    def script(asked):
        asked.reply |= {key: RENT for key in ("conclusion", "option") if key in asked.reply}

    run, _ = review(script)
    assert (run.verdict, run.result.judgment.option) == ("HOLD", RENT)
    assert "Against it: It fails a need: have the bread ready by 6:00. “Its timer starts at 6:30.”" in lines(run)
    assert "Against it: “Keep the oven” costs less: $1,800 against $2,650." in lines(run)


def test_a_small_judge_is_not_offered_an_option_that_fails_a_need():
    def script(asked):
        asked.reply |= {"conclusion": RENT} if asked.step == "report" else {}

    for models, offered in ((SMALL, [KEEP]), ((QWEN, GEMMA), [RENT, KEEP])):
        _, author = review(script, models)
        assert author.at("judge")[0].schema["properties"]["option"]["enum"] == offered


def test_reviewers_get_what_no_report_took_up_and_one_attacks_the_leaning():
    run, author = review()
    assert {each for report in run.result.reports for each in report.passages} == {QUESTION.partition(" I lean")[0]}
    assert sum("You say “My sister hates any change.”" in each.prompt for each in author.at("review")) == 1
    assert (run.result.reviews[0].targets[0], run.result.unweighed) == (RENT, [])


def test_what_is_still_unweighed_is_listed():
    run, _ = review(lambda asked: "" if "You say “My sister" in asked.prompt else None)
    assert run.result.unweighed == ["My sister hates any change."]
    assert "“My sister hates any change.”" in lines(run)


def test_an_argument_must_rest_on_a_real_passage():
    def script(asked):
        if asked.step == "report" and asked.seat == "A" and not asked.is_retry:
            asked.reply["arguments"]["1"]["passage"] = "The oven is forty years old."

    _, author = review(script)
    assert sum("not one of those on offer" in each.prompt for each in author.at("report")) == 1


def test_the_specialists_start_from_the_users_options_and_corrections():
    def correct(sheet, others):
        form = text_form.written(sheet).replace("$900 * 2", "$900 * 4")
        return text_form.read(form, Givens(QUESTION, [QUOTE]), "user", earlier=sheet)

    run, author = review(edit_options=lambda listed: [*listed, "Buy a new one"], correct_worksheet=correct)
    totals = [(each.name, each.total, each.settled) for each in run.result.comparison.options]
    assert totals == [(KEEP, 3600, True), (RENT, 2650, True), ("Buy a new one", None, False)]
    assert all("$3,600" in each.prompt and "Buy a new one" in each.prompt for each in author.at("report"))
    assert run.result.is_confirmed


@pytest.mark.parametrize(("period", "fits"), [("3 years", True), ("3 more years", True), ("as long as needed", False)])
def test_a_local_model_can_copy_the_period_whole(period, fits):
    group = layout(Framed).without("options", "leaning", "needs", "measure", "counted")
    asked = [Framed.model_fields[name].title for name in ("can_be_costed", "period")]
    assert bool(accepts(Form(Framed, group), f"{asked[0]}: yes\n{asked[1]}: {period}\n")) == fits
