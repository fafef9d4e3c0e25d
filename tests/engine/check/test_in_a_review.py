"""What a finding does to a review, and what the judge may not do."""

from dataclasses import replace

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.planning.sizing import estimated_inspection
from counterpanel_engine.protocols.check import steps
from counterpanel_engine.protocols.check.result import CheckResult, Passed
from counterpanel_engine.protocols.review.disproved import is_disproved
from counterpanel_engine.protocols.review.judging import Docket
from counterpanel_engine.protocols.review.request import ReviewRequest
from support.forms import random_reply
from support.scripted import GEMMA, MISTRAL, QWEN, ScriptedBackend, codes, model, plan_of, run_scripted

OPTIONS = ("Sign", "Do not sign")
WRONG = "Your sum is wrong: $400 + $300 is 700, not $500."
TRIO = [QWEN, GEMMA, MISTRAL]


def request(total="$700", **more):
    question = f"Rent of $400 plus food at $300 is {total}. Should I sign?"
    return ReviewRequest(question=question, **{"options": OPTIONS, "specialists": 3} | more)


def split(asked):
    if asked.step == "report":
        asked.reply["conclusion"] = OPTIONS[asked.seat == "C"]


def test_a_finding_holds_the_review_whatever_the_judge_says_and_is_the_reason_to_stop():
    run, author = run_scripted(request("$500"), split)
    judgment = run.result.judgment
    assert (run.verdict, run.result.gate.rule, "wrong-sum" in codes(run)) == ("HOLD", "finding", True)
    assert (judgment.option, judgment.verdict, judgment.recommendation) == (
        "Do not sign",
        "HOLD",
        f"Do not sign. {WRONG}",
    )
    assert [each.ruling for each in judgment.rulings] == ["overturn", "retain"]
    assert judgment.plan[0].exit == "Your changed plan passes the check."
    assert all(WRONG in asked.prompt for asked in author.asked)
    assert f"First step, to deal with this: {WRONG}" in author.at("judge")[0].prompt


def test_with_no_option_to_stop_the_advice_is_to_mend_it_first():
    run, _ = run_scripted(request("$500", options=("Sign in May", "Sign in June")))
    assert run.result.judgment.recommendation == f"Do not act on “Sign in May” until this is mended. {WRONG}"


def test_a_test_that_passed_is_told_to_every_seat():
    run, author = run_scripted(request())
    assert (run.verdict, run.result.summary, run.result.judgment.option) == ("GO", "1 figure right.", "Sign")
    assert all("Your sum for $700 adds up" in asked.prompt for asked in author.asked)
    assert "a mere worry overturns nothing" in author.at("judge")[0].prompt


@pytest.mark.parametrize(
    ("rulings", "problem"),
    [(("retain", "retain"), "retained an option other"), (("overturn", "retain"), "option that it had overturned")],
)
def test_a_judge_that_contradicts_itself_is_refused(rulings, problem):
    def script(asked):
        split(asked)
        for each, ruling in zip(asked.reply.get("rulings", {}).values(), rulings, strict=False):
            each["ruling"] = ruling

    run, author = run_scripted(request(), script)
    assert run.result.judgment is None
    assert problem in author.at("judge")[1].prompt


@pytest.mark.parametrize("flaw", [None, WRONG])
@pytest.mark.parametrize("seed", range(6))
def test_a_local_judge_cannot_contradict_itself(flaw, seed):
    challenges = {"Sign": ["It is dear."], "Do not sign": ["It is a rare chance."]}
    docket = Docket(challenges, [*OPTIONS, "Wait"], flaw=flaw)
    form = docket.form()
    ruled = form.validate(form.read_prose(random_reply(form, seed)))
    docket.check(ruled)
    assert [each.challenge for each in ruled.rulings] == [flaw or "It is dear.", "It is a rare chance."]
    assert not flaw or (ruled.option != "Sign" and ruled.verdict == "HOLD" and ruled.rulings[1].ruling != "overturn")


def test_every_conclusion_is_attacked():
    run, _ = run_scripted(request(), split)
    assert all(set(review.targets) == set(OPTIONS) for review in run.result.reviews)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("Read the lease before you sign it.", "Only if: Read the lease before you sign it."),
        ("This is not a real blocker here.", "An objection that the judge set aside: Nobody has read the lease yet."),
    ],
)
def test_a_go_over_a_block_is_shown_with_its_conditions(answer, shown):
    def script(asked):
        if asked.step == "review":
            asked.reply |= {"decision": "block", "blockers": ["Nobody has read the lease yet."]}
        if asked.step == "judge":
            asked.reply["blocker_answers"]["1"]["answer"] = answer

    run, _ = run_scripted(request(), script)
    assert (run.verdict, run.result.gate.conditions) == ("GO", [answer])
    assert shown in [block.line for block in run_document(run)]


@pytest.mark.parametrize(
    ("models", "splits", "shown", "because"),
    [(TRIO, False, 5, None), (TRIO, True, 3, "the seats disagreed"), ([QWEN], False, 2, "only one model answered")],
)
def test_code_caps_the_judges_confidence(models, splits, shown, because):
    def script(asked):
        if splits:
            split(asked)
        if asked.step == "judge":
            asked.reply["confidence"] = 5
            asked.reply["rulings"].get("2", {})["ruling"] = "overturn"

    judgment = run_scripted(request(), script, models)[0].result.judgment
    assert (judgment.confidence, judgment.capped_because) == (shown, because)


@pytest.mark.parametrize(("by_ability", "judge"), [(True, "large-70b"), (False, "small-1b")])
def test_the_ablest_judges_unless_the_user_set_an_order(by_ability, judge):
    run, _ = run_scripted(request(seats_by_ability=by_ability), models=[model("small-1b"), model("large-70b")])
    assert run.result.judgment.model == judge


def test_a_seat_passes_from_a_model_that_lacks_room_for_it():
    models = [replace(QWEN, context=2400), GEMMA, MISTRAL]
    plan = plan_of(request(), models, estimated_inspection)
    run, _ = run_scripted(request(), models=models)
    seated = {seat.label: seat.model for seat in run.seats}
    assert seated == {seat.label: seat.model for each in plan.rounds for seat in each.seats}
    assert (seated["Specialist C"], seated["Judge"], run.independence) == ("qwen", "gemma", "families")
    assert "qwen has too little room to sit as Judge, so gemma takes that seat." in plan.notes


def test_after_a_flaw_a_local_judge_cannot_give_it_as_the_outcome_of_mending_it():
    form = Docket({"Do not sign": ["It is a rare chance."]}, OPTIONS, flaw=WRONG).form()
    ruled = form.validate(form.read_prose(random_reply(form, 0)))
    assert ruled.plan[1].action.startswith("Decide again with the new figures")
    assert ruled.hard_stop == "No change that you can accept passes the check."


def test_beside_a_flaw_no_seat_is_told_of_the_tests_that_passed():
    question = "Rent of $400 plus food at $300 is $500. Gas of $20 plus water at $30 is $50. Should I sign?"
    run, author = run_scripted(ReviewRequest(question=question, options=OPTIONS))
    assert (len(run.result.flaws), len(run.result.passed)) == (1, 1)
    assert not any("adds up" in asked.prompt for asked in author.asked)


@pytest.mark.parametrize(
    ("reason", "shown"),
    [("It is within your $950.", "Your sum for $700 adds up."), ("It is only $700.", "It is only $700.")],
)
def test_a_reason_to_go_ahead_that_rests_on_an_invented_figure_gives_way_to_the_check(reason, shown):
    def script(asked):
        if asked.step == "judge":
            asked.reply["recommendation"] = reason

    run, _ = run_scripted(request(), script)
    assert f"Why: {shown}" in [block.line for block in run_document(run)]


def test_a_measure_that_the_check_worked_out_is_no_assumption_unless_it_counts_something_else():
    def script(asked):
        if asked.step == "report":
            asked.reply["warning"] = "You would be 25 minutes late, with 25 people waiting."

    plan = "The gate shuts at 1:30 pm. I leave at 10 am. The drive is 3 hours 10 minutes, and lunch is 45 minutes."
    run, _ = run_scripted(ReviewRequest(question=plan, options=OPTIONS), script)
    assert [each.mark for each in run.result.reports[0].figures] == ["found", "assumed"]


def test_page_one_does_not_go_on_using_a_figure_that_is_wrong():
    def script(asked):
        if asked.step == "judge":
            asked.reply["questions"] = ["Is $500 all that you can spare?", "Can you pay $700 in place of $500?"]

    run, _ = run_scripted(request("$500"), script)
    lines = [block.line for block in run_document(run)]
    assert [sum(each in line for line in lines) for each in ("all that you can spare", "in place of")] == [1, 2]


def test_only_the_worked_examples_are_offered_for_keeping(monkeypatch):
    calls, complete = [], ScriptedBackend.complete
    monkeypatch.setattr(ScriptedBackend, "complete", lambda *given: calls.extend(given[2]) or complete(*given))
    run_scripted(ReviewRequest(question="Should I sign the lease?", options=OPTIONS, specialists=3))
    assert {call.primed for call in calls} == {True, False}
    assert all(call.primed == (call.prompt[: call.shared_chars] in steps.openings()) for call in calls)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("The total of 450 minutes, while exceeding the 500-minute limit.", True),
        ("The plan exceeds the 500 minutes.", True),
        ("The total of 450 minutes does not go over 500, and exceeds nothing.", False),
        ("Any delay could mean that 450 exceeds 500.", False),
        ("With 60 minutes of cleaning, the plan exceeds the 500.", False),
        ("The noise exceeds what neighbours will bear.", False),
    ],
)
def test_an_objection_is_disproved_only_if_it_denies_a_passed_test(said, expected):
    told = "Your plan comes to 450 minutes, which keeps within “at most 500 minutes”."
    kept = Passed(kind="limit", text=told, quote="", where="", working="")
    assert is_disproved(said, CheckResult(passed=[kept])) == expected


@pytest.mark.parametrize(
    ("total", "decision", "shown"), [("$700", "block", 3), ("$700", "proceed", 5), ("$500", "block", 5)]
)
def test_a_block_on_a_plan_with_no_flaw_caps_the_confidence(total, decision, shown):
    def script(asked):
        if asked.step == "review":
            asked.reply |= {"decision": decision, "blockers": ["Nobody has read the lease."] * (decision == "block")}
        if asked.step == "judge":
            asked.reply["confidence"] = 5

    assert run_scripted(request(total), script, TRIO)[0].result.judgment.confidence == shown
