"""A judge that is too small to choose gives no advice. Second opinions and the files' small print stand in for it."""

from dataclasses import replace

import pytest

from counterpanel.mcp.answers import compact_verdict
from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.reports.blocks import linear
from counterpanel_engine.rounds.events import Attempt
from support.scripted import QWEN, estimated_inspection, model, plan_of, run_scripted

QUESTION = "A mother says that our coach drives her child home alone. I mean to have a quiet word. Is that enough?"
TINY = [model("smol-3b", "smol"), model("granite-2b", "granite")]
RULING = "The juniors have never raced better."
TERMS = Attachment(
    name="terms.txt",
    text="Our Terms\nWe are glad to have you. The rent is $100 a month. "
    "Fitting costs $250 more. You are bound for 36 months.",
)


def review(script=lambda asked: None, models=TINY, question=QUESTION, **more):
    def answering(asked):
        asked.reply |= {"recommendation": RULING} if asked.step == "judge" else {}
        return script(asked)

    return run_scripted(ReviewRequest(question=question, seed=1, **more), answering, models)


def pages(run):
    first, _, record = "\n".join(block.line for block in linear(run_document(run))).partition("Full record")
    return first, record


def test_a_tiny_judges_go_is_held_and_its_advice_is_only_on_the_record():
    run, _ = review()
    first, record = pages(run)
    assert (run.result.judgment.verdict, run.verdict, run.result.gate.rule) == ("GO", "HOLD", "small-judge")
    assert "too small to choose" in first
    for said in (RULING, run.result.judgment.option, run.result.judgment.hard_stop):
        assert said in record
        assert said not in first
    assert (run.main_points["recommendation"], run.exit_conditions, run.open_questions) == ([], [], [])
    told = compact_verdict(run.model_dump(mode="json"), passed=False)
    assert ("recommendation" in told, len(told["opinions"])) == (False, 2)


def test_tiny_reviewers_cannot_carry_a_go_when_the_judge_fails():
    run, _ = review(lambda asked: "" if asked.step == "judge" else None)
    assert {each.decision for each in run.result.reviews} == {"proceed"}
    assert run.verdict == "HOLD"


@pytest.mark.parametrize("judge", [QWEN, model("qwen-4b", "qwen"), replace(TINY[0], plans_score=0.7)])
def test_a_larger_or_a_proven_judge_still_advises_at_any_effort(judge):
    run, author = review(models=[judge, TINY[1]], seats_by_ability=True, effort="quick")
    assert (run.verdict, author.at("opinion")) == ("GO", [])
    assert RULING in pages(run)[0]


@pytest.mark.parametrize("at", range(3))
def test_a_tiny_model_does_not_judge_while_a_larger_one_sits(at):
    run, _ = review(models=[*TINY[:at], QWEN, *TINY[at:]])
    assert (run.result.judgment.model, run.verdict) == ("qwen", "GO")


def test_two_families_give_opinions_without_reading_any_other_seat():
    run, author = review()
    assert [each.model for each in run.result.opinions] == ["smol-3b", "granite-2b"]
    assert all(said in pages(run)[0] for each in run.result.opinions for said in each.statements)
    assert not any(run.result.reports[0].reading in each.prompt for each in author.at("opinion"))


def test_an_opinion_with_a_figure_is_only_on_the_record():
    def script(asked):
        asked.reply |= {"risk": "A new coach would cost you $7,070."} if asked.step == "opinion" else {}

    first, record = pages(review(script)[0])
    assert ("$7,070" in first, "$7,070" in record) == (False, True)


def test_priced_offers_get_their_catches_quoted_and_no_opinion(monkeypatch):
    def script(asked):
        if asked.step == "sift" and asked.model == "granite-2b":
            asked.reply["marks"] |= {"1": "harmless", "2": "harmless"}

    monkeypatch.setattr("counterpanel_engine.protocols.review.opinions._MOST_CATCHES", 2)
    run, author = review(script, question="Repairs cost $900 a year. Should I rent an oven?", attachments=[TERMS])
    assert [each.quote for each in run.result.small_print] == [
        "Fitting costs $250 more.",
        "You are bound for 36 months.",
    ]
    assert "terms.txt, line 2: “You are bound for 36 months.”" in pages(run)[0]
    assert not author.at("opinion")


def test_readers_that_see_a_catch_everywhere_do_not_hide_the_last_file():
    first = Attachment(name="a.txt", text=" ".join(f"Clause {n} is there to be read." for n in range(1, 10)))
    run, _ = review(attachments=[first, TERMS])
    quotes = [each.quote for each in run.result.small_print]
    assert quotes[4:] == ["The rent is $100 a month.", "Fitting costs $250 more.", "You are bound for 36 months."]


@pytest.mark.parametrize("effort", ["quick", "normal"])
def test_only_a_quick_review_leaves_out_the_debate_and_the_plan_says_so(effort):
    events, request = [], ReviewRequest(question=QUESTION, effort=effort)
    run, _ = run_scripted(request, None, TINY, listener=events.append)
    held = list(dict.fromkeys(each.round for each in events if isinstance(each, Attempt)))
    plan = plan_of(request, TINY, estimated_inspection)
    assert held == [each.name for each in plan.rounds]
    assert sum("too small to choose for you" in each for each in plan.notes) == 1
    assert ("Judgment" in held, len(run.result.opinions), run.independence) == (effort == "normal", 2, "families")


@pytest.mark.parametrize(("effort", "silent"), [("quick", "opinion"), ("normal", "report")])
def test_a_review_in_which_no_adviser_answers_has_failed_but_keeps_what_code_found(effort, silent):
    question = "The coach is 12 x $30 = $300. Shall I book it?"
    run, _ = review(lambda asked: "" if asked.step == silent else None, question=question, effort=effort)
    assert (run.status, run.verdict) == ("failed", None)
    first, _ = pages(run)
    assert "is 360, not $300" in first
    assert "the points below" not in first
    assert "No model gave" in first or "No specialist gave" in first


@pytest.mark.parametrize(("effort", "silent"), [("quick", "opinion"), ("normal", "report")])
def test_a_failed_review_gives_no_verdict_and_does_not_blame_the_models_size(effort, silent):
    run, _ = review(lambda asked: "" if asked.step == silent else None, effort=effort)
    told = "\n".join([*pages(run), compact_verdict(run.model_dump(mode="json"), passed=False)["reason"]])
    assert [each for each in ("The verdict", "larger model", "too small") if each in told] == []
    assert run.main_points == {}


def test_a_file_whose_name_starts_with_anothers_has_its_own_turn():
    long = " ".join(f"Clause {n} is there to be read, and it is a long one." for n in range(1, 10))
    run, _ = review(attachments=[Attachment(name="terms.txt.md", text=long), TERMS])
    assert sum(each.where.startswith("terms.txt,") for each in run.result.small_print) == 3


def test_an_agent_is_not_given_tiny_reviewers_blockers():
    run = review()[0].model_dump(mode="json")
    run["result"]["gate"]["blockers"] = ["The moon is full."]
    assert "blockers" not in compact_verdict(run, passed=False)


def test_why_there_is_no_ruling_is_said_in_the_users_language():
    first, _ = pages(review(language="German")[0])
    assert all(words in first for words in ("zu klein", "kein Urteil", "größeren Modell"))
