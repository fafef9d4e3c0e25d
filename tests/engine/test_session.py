"""The rules for every run."""

import json
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpanel_engine.planning.sizing import estimated_inspection
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.panel.request import PanelRequest
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.rounds.prompts import fenced
from counterpanel_engine.rounds.seating import independence, most_independent_set
from counterpanel_models.errors import InputError
from counterpanel_models.port import Reply
from support.scripted import GEMMA, MISTRAL, QWEN, attempts_of, brief_of, codes, model, plan_of, run_scripted

QUESTION = "Should we move the whole company to a four-day week next spring?"
REVIEW = ReviewRequest(question=QUESTION, specialists=2, seed=1)
FINE = "Customers expect an answer on Fridays."


@pytest.mark.parametrize(
    ("item", "problem"),
    [
        ("", "empty"),
        ("...", "empty"),
        ("N/A", "a placeholder"),
        ("<your second argument goes here>", "a placeholder"),
        ("Argument 2.", "too short"),
        ("はい。", "too short"),
        ("The analysis is complete.", "a status line"),
        ("ConnectionError: the upstream server timed out.", "an error message"),
        ("I'm sorry, but I can't help with that.", "a refusal"),
        (QUESTION, "copied"),
        (FINE, "repeated"),
        ("customers expect an answer on FRIDAYS!", "repeated"),
        ("The staff would probably leave because of the", "cut off"),
        ("従業員はおそらく辞めてしまうだろうが、", "cut off"),
        ("Bad idea bad idea bad idea bad idea bad idea.", "over and over"),
    ],
)
def test_a_ghost_is_asked_once_more_told_why_and_kept_in_the_store(item, problem):
    def haunt(asked):
        if asked.seat == "A" and not asked.is_retry:
            asked.reply["arguments"] |= {"1": {"passage": 1, "point": FINE}, "2": {"passage": 1, "point": item}}

    run, author = run_scripted(REVIEW, haunt)
    (rejected,) = [attempt for attempt in attempts_of(run) if attempt.problem]
    assert problem in rejected.problem
    assert json.loads(rejected.reply)["arguments"]["2"]["point"] == item
    assert rejected.problem in author.at("report")[-1].prompt
    assert (run.calls, len(run.result.reports)) == (6, 2)


@pytest.mark.parametrize(
    "item",
    [
        "金曜日にも顧客は返事を期待している。",
        "ลูกค้าคาดหวังคำตอบในวันศุกร์",
        "ग्राहक शुक्रवार को भी जवाब चाहते हैं।",
        "هل سيقبل العملاء بالانتظار حتى الاثنين؟",
        "None of the rivals has tried it (e.g. the U.S. ones).",
        "List<int> and 2*3*4 stay as they are written.",
    ],
)
def test_real_items_pass_in_any_script(item):
    run, _ = run_scripted(REVIEW, lambda a: a.reply.update(warning=item) if a.step == "report" else None)
    assert (run.calls, run.result.reports[0].warning) == (5, item)


@pytest.mark.parametrize(
    "reply", [Reply("I cannot do that.", "stop"), Reply('{"argu', "length"), Reply("", "error", "503")]
)
def test_a_seat_that_fails_twice_goes_to_the_most_independent_model(reply):
    cousin = model("qwen-large", "qwen")
    script = lambda asked: reply if asked.model == "gemma" else None  # noqa: E731
    run, _ = run_scripted(REVIEW, script, [QWEN, QWEN, GEMMA, cousin, MISTRAL])
    assert [a.model for a in attempts_of(run) if a.seat == "Specialist B"] == ["gemma", "gemma", "mistral"]
    assert "seat-replaced" in codes(run)
    assert "gemma" not in {seat.model for seat in run.seats}


def test_independence_is_as_it_really_ran():
    models = [QWEN, GEMMA]
    assert plan_of(REVIEW, models, estimated_inspection).independence == "families"
    assert (
        run_scripted(REVIEW, lambda asked: "" if asked.model == "gemma" else None, models)[0].independence == "methods"
    )


def test_with_no_other_model_the_seat_is_dropped():
    run, _ = run_scripted(REVIEW, lambda asked: "" if asked.seat == "A" else None)
    assert "seat-dropped" in codes(run)
    assert (len(run.result.reports), run.independence) == (1, None)


def test_a_local_seat_is_never_given_to_a_remote_model():
    request = AuditRequest(question=QUESTION, draft="42")
    run, author = run_scripted(request, lambda a: "" if a.step == "prose" else None, [model("mine", local=True), QWEN])
    assert [asked.step for asked in author.asked if asked.model == "qwen"] == ["program"]
    assert "seat-dropped" in codes(run)


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        ([QWEN], None),
        ([QWEN, QWEN], "methods"),
        ([QWEN, model("qwen-large", "qwen")], "models"),
        ([QWEN, model("mystery")], "models"),
        ([QWEN, model("mystery"), GEMMA], "families"),
    ],
)
def test_independence(models, expected):
    assert independence(models) == expected


def test_given_no_models_the_largest_of_each_family_sits():
    small, large, other = (model(n, n[:-1], parameters=int(n[-1])) for n in ("qwen1", "qwen9", "gemma4"))
    assert most_independent_set([small, other, large]) == [large, other]
    assert most_independent_set([small, large]) == [large, small]


@given(st.text(alphabet='"\n a'))
def test_material_cannot_close_its_fence(material):
    fence, *inside, closing = fenced(material).split("\n")
    assert fence == closing
    assert fence not in "\n".join(inside)


def test_template_syntax_in_a_question_stays_text():
    _, author = run_scripted(ReviewRequest(question="Is {{ 7 * 7 }} {% raw %} safe?"))
    assert {"Is {{ 7 * 7 }} {% raw %} safe?" in asked.prompt for asked in author.asked} == {True}


@pytest.mark.parametrize("kind", [ReviewRequest, PanelRequest, AuditRequest])
def test_every_seat_is_told_the_language(kind):
    for language, told in ((None, "the same language as the question"), ("Welsh", "Write in Welsh")):
        _, author = run_scripted(kind(question=QUESTION, language=language))
        assert {told in asked.prompt for asked in author.asked} == {True}


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("Dois-je quitter mon emploi pour ouvrir une boulangerie ?", "French"),
        ("会社を辞めてパン屋を開くべきですか？", "Japanese"),
        ("Is a café au lait at José's worth four euros to us?", "the same language as the question"),
    ],
)
def test_the_questions_language_is_named_when_it_is_clear(question, told):
    assert f"Write in {told}." in brief_of(ReviewRequest(question=question))


def test_the_plan_shows_what_leaves_the_machine():
    mine = model("mine", local=True, context=8192, parameters=10**9, weight_bytes=10**9)
    assert plan_of(REVIEW, [mine], estimated_inspection).leaves_machine == []
    (transfer,) = plan_of(REVIEW, [mine, QWEN], estimated_inspection).leaves_machine
    assert (transfer.destination, transfer.models) == ("lab", ["qwen"])
    _, author = run_scripted(REVIEW, models=[GEMMA, QWEN])
    sent = sum(len(asked.prompt) // 4 for asked in author.asked if asked.model == "qwen")
    assert sent < transfer.tokens < 3 * sent


def test_a_question_that_does_not_fit_is_refused_with_what_would():
    def plan(words):
        request = ReviewRequest(question="word " * words)
        return plan_of(request, [model("mine", local=True, context=8192)], estimated_inspection)

    with pytest.raises(InputError, match=r"too long for mine: the judge needs [\d,]+ tokens, [\d,]+ more") as refusal:
        plan(6000)
    share = int(re.search(r"about (\d+)%", str(refusal.value))[1])
    assert plan(6000 * (99 - share) // 100).calls == 11


def test_a_cancelled_run_keeps_what_had_arrived():
    cancel = threading.Event()
    run, _ = run_scripted(REVIEW, lambda asked: cancel.set() if asked.step == "report" else None, cancel=cancel)
    assert (run.status, run.result, attempts_of(run)[0].role) == ("cancelled", None, "coordinator")
