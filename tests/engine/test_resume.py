import pytest

from counterpanel.userdata.home import store_path
from counterpanel_engine.domain.run import Resume
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.panel.request import PanelRequest
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.rounds.events import Attempt, Warned
from counterpanel_engine.rounds.seating import Specialist
from counterpanel_engine.store.store import open_store
from counterpanel_models.errors import Cancelled, InputError
from counterpanel_models.port import Reply
from support.scripted import GEMMA, MISTRAL, QWEN, Author, ScriptedBackend, attempts_of, codes, run_on, run_scripted

REVIEW = ReviewRequest(question="Renew the lease?", options=("Renew", "Move"), seed=1)
DOWN = Reply("", "error", "the server is down")


def stopping_after(count):
    seen = []

    def listener(event):
        seen.extend([event] * isinstance(event, Attempt))
        if len(seen) == count:
            raise Cancelled

    return listener


def stopped_at_the_judge(request=REVIEW, script=lambda asked: None, **more):
    def until_the_judge(asked):
        if asked.step == "judge":
            raise Cancelled
        return script(asked)

    run, _ = run_scripted(request, until_the_judge, **more)
    assert run.status == "cancelled"
    return run


def resume(run, request=REVIEW, script=None, models=(QWEN,), **more):
    author = Author(script)
    # A new author starts with the same sentences, which would be rejected as copies of the earlier replies.
    for _ in range(500):
        author.sentence()
    return run_on(request, models, ScriptedBackend(author), origin=Resume(run.id), **more), author


def steps(author):
    return [asked.step for asked in author.asked]


@pytest.mark.parametrize(
    ("request_", "finished", "calls"),
    [
        (REVIEW, 3, 10),
        (REVIEW, 10, 10),
        (PanelRequest(question="Tabs or spaces?", options=("Tabs", "Spaces")), 3, 7),
        (AuditRequest(question="What is 6 times 7?"), 2, 3),
    ],
)
def test_no_finished_call_is_made_again(request_, finished, calls):
    stopped, _ = run_scripted(request_, models=(QWEN, GEMMA), listener=stopping_after(finished))
    before = attempts_of(stopped)
    run, author = resume(stopped, request_, models=(QWEN, GEMMA))
    assert (run.id, run.created_at, run.status) == (stopped.id, stopped.created_at, "completed")
    assert (len(before), len(author.asked), run.calls) == (finished, calls - finished, calls)
    assert attempts_of(run)[:finished] == before
    assert (run.independence, [each.ref for each in run.models]) == ("families", ["lab:qwen", "lab:gemma"])


def test_replacements_warnings_and_notices_are_kept_once():
    def script(asked):
        if asked.seat == "A" and asked.model == "gemma":
            return Reply("", "crash", "it crashed", notice="The GPU failed.")
        return None

    stopped = stopped_at_the_judge(script=script, models=(QWEN, GEMMA))
    run, author = resume(stopped, models=(QWEN, GEMMA))
    assert steps(author) == ["judge"]
    assert codes(run) == codes(stopped) == ["backend-notice", "seat-crashed", "seat-crashed", "seat-replaced"]
    with open_store(store_path()) as store:
        assert sum(isinstance(event, Warned) for event in store.events(run.id)) == 4


def test_edited_specialists_are_kept_without_asking_again():
    mine = [Specialist(name=f"Surveyor {letter}", focus="Damp") for letter in "wxyz"]
    stopped = stopped_at_the_judge(edit_specialists=lambda proposed: mine)
    run, author = resume(stopped, edit_specialists=lambda proposed: pytest.fail("asked twice"))
    assert ([report.specialist for report in run.result.reports], steps(author)) == (mine, ["judge"])


def test_a_run_that_a_server_failed_asks_again_and_drops_what_no_longer_holds():
    failed, _ = run_scripted(REVIEW, lambda asked: DOWN)
    assert (failed.status, set(codes(failed))) == ("failed", {"seat-dropped", "general-specialists"})
    run, author = resume(failed)
    assert (run.status, run.error, run.warnings, run.calls) == ("completed", None, [], failed.calls + 10)
    hired = list(author.at("hire")[0].reply["specialists"].values())
    assert run.result.reports[0].specialist.name == hired[0]["name"]


def test_a_fault_that_later_replies_rest_on_is_not_mended():
    stopped = stopped_at_the_judge(script=lambda asked: DOWN if asked.seat == "B" else None)
    run, author = resume(stopped)
    assert (steps(author), len(run.result.reports), codes(run)) == (["judge"], 3, ["seat-dropped"])


def test_a_reply_to_another_prompt_is_not_used():
    _, author = resume(stopped_at_the_judge(), REVIEW.model_copy(update={"language": "French"}))
    assert len(author.asked) == 10


def test_other_models_take_over_and_old_replies_keep_their_authors():
    def script(asked):
        is_bad = (asked.seat == "A" and asked.model == "gemma") or (asked.seat == "B" and not asked.is_retry)
        return "nonsense" if is_bad else None

    run, author = resume(stopped_at_the_judge(script=script, models=(QWEN, GEMMA)), models=(MISTRAL,))
    assert [(asked.step, asked.model) for asked in author.asked] == [("judge", "mistral")]
    assert [report.model for report in run.result.reports] == ["qwen", "qwen", "gemma", "qwen"]
    assert (run.independence, [each.name for each in run.models]) == ("families", ["qwen", "gemma", "mistral"])


def test_a_run_cannot_be_resumed_twice_at_once_nor_when_complete():
    stopped, refusals = stopped_at_the_judge(), []

    def resume_again(asked):
        try:
            resume(stopped)
        except InputError as error:
            refusals.append(str(error))

    assert resume(stopped, script=resume_again)[0].status == "completed"
    resume_again(None)
    assert [refusal.split(".")[0] for refusal in refusals] == [
        f"Run {stopped.id} is going on",
        f"Run {stopped.id} is complete",
    ]
