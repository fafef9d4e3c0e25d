"""What a finding does to a review, and what the judge may not do."""

from dataclasses import replace

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.planning.sizing import estimated_inspection
from counterpanel_engine.protocols.review.facts import Facts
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


def test_every_conclusion_is_attacked():
    run, _ = run_scripted(request(), split)
    assert {frozenset(review.targets) for review in run.result.reviews} == {frozenset(OPTIONS)}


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


@pytest.mark.parametrize(("by_ability", "judge"), [(True, "large-70b"), (False, "small-4b")])
def test_the_ablest_judges_unless_the_user_set_an_order(by_ability, judge):
    run, _ = run_scripted(request(seats_by_ability=by_ability), models=[model("small-4b"), model("large-70b")])
    assert run.result.judgment.model == judge


def test_a_seat_passes_from_a_model_that_lacks_room_for_it():
    models = [replace(QWEN, context=3700), GEMMA, MISTRAL]
    asked = ReviewRequest(question="Should I sign?", options=OPTIONS, specialists=3)
    plan = plan_of(asked, models, estimated_inspection)
    run, _ = run_scripted(asked, models=models)
    seated = {seat.label: seat.model for seat in run.seats}
    assert seated == {seat.label: seat.model for each in plan.rounds for seat in each.seats}
    assert (seated["Specialist C"], seated["Judge"], run.independence) == ("qwen", "gemma", "families")
    assert "qwen has too little room to sit as Judge, so gemma takes that seat." in plan.notes


def test_beside_a_flaw_no_seat_is_told_of_the_tests_that_passed():
    question = "Rent of $400 plus food at $300 is $500. Gas of $20 plus water at $30 is $50. Should I sign?"
    run, author = run_scripted(ReviewRequest(question=question, options=OPTIONS))
    assert (len(run.result.flaws), len(run.result.passed)) == (1, 1)
    assert not any("adds up" in asked.prompt for asked in author.asked)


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


def test_a_slip_in_a_figure_holds_the_plan_but_the_advice_is_still_the_judges():
    def script(asked):
        if asked.step == "frame":
            asked.reply["leaning"] = 1
        if asked.step == "judge":
            asked.reply["recommendation"] = "The rent is low for that street."

    run, author = run_scripted(request("$500"), script)
    judgment, lines = run.result.judgment, [block.line for block in run_document(run)]
    assert (run.verdict, run.result.gate.rule, "wrong-sum" in codes(run)) == ("HOLD", "finding", True)
    assert (judgment.verdict, judgment.recommendation) == ("HOLD", "Sign. The rent is low for that street.")
    assert all(WRONG in asked.prompt for asked in author.asked if asked.step not in ("frame", "read"))
    assert {"Advice, once that is settled: Sign", "Why: The rent is low for that street."} <= set(lines)


@pytest.mark.parametrize(
    ("deciding", "is_shown"),
    [("Your rent of $400 plus food at $300 is $700.", False), ("Rent of $400 is low for that street.", True)],
)
def test_why_is_never_the_question_again(deciding, is_shown):
    def script(asked):
        if asked.step == "judge":
            asked.reply["recommendation"] = deciding

    run, _ = run_scripted(request(), script)
    argument = next(each for each in run.result.reports if each.conclusion == run.result.judgment.option).arguments[0]
    assert [each.text for each in run_document(run) if each.label == "Why"] == [deciding if is_shown else argument]


def test_no_seat_is_told_that_a_side_sum_passed_and_an_unsure_check_caps_the_confidence():
    question = "We have $600. Rent of $400 plus food at $300 is $700. Should I sign?"
    script = lambda asked: asked.reply.update(confidence=5) if asked.step == "judge" else None  # noqa: E731
    run, author = run_scripted(ReviewRequest(question=question, options=OPTIONS), script, TRIO)
    assert not any("adds up" in asked.prompt or "test passed" in asked.prompt for asked in author.asked)
    assert (run.verdict, run.result.judgment.confidence) == ("GO", 3)


@pytest.mark.parametrize("flaw", [None, WRONG])
@pytest.mark.parametrize("seed", range(6))
def test_a_local_judge_rules_first_and_cannot_contradict_itself_or_a_finding(flaw, seed):
    challenges = {"Sign": ["It is dear."], "Do not sign": ["It is a rare chance."]}
    facts = Facts(["The rent is high.", "The street is busy."], [])
    docket = Docket(challenges, facts, [*OPTIONS, "Wait"], flaw=flaw, failing=["Sign"] * bool(flaw))
    form = docket.form()
    reply = random_reply(form, seed)
    ruled = form.validate(form.read_prose(reply))
    docket.check(ruled)
    assert reply.index("Rulings:") < reply.index("So the best option is")
    assert {each.passage for each in ruled.points} <= set(facts.said)
    assert not flaw or (ruled.verdict == "HOLD" and ruled.rulings[0].ruling != "retain")


def test_a_go_over_a_block_is_shown_with_its_conditions():
    def script(asked):
        if asked.step == "review":
            asked.reply |= {"decision": "block", "blockers": ["Nobody has read the lease yet."]}
        if asked.step == "judge":
            asked.reply["blocker_answers"]["1"]["answer"] = "Read the lease before you sign it."

    run, _ = run_scripted(request(), script)
    assert (run.verdict, run.result.gate.conditions) == ("GO", ["Read the lease before you sign it."])
    assert "Only if: Read the lease before you sign it." in [block.line for block in run_document(run)]


def test_only_the_products_own_text_is_offered_for_keeping(monkeypatch):
    calls, complete = [], ScriptedBackend.complete
    monkeypatch.setattr(ScriptedBackend, "complete", lambda *given: calls.extend(given[2]) or complete(*given))
    run_scripted(request())
    assert {call.primed for call in calls} == {True, False}
    assert all(call.primed != ("Rent of" in call.system + call.prompt[: call.shared_chars]) for call in calls)
