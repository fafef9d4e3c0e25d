"""Two wordings of one view count as agreement, and two views never do."""

import re

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.planning.sizing import estimated_inspection
from counterpanel_engine.protocols.panel.request import PanelRequest
from support.scripted import GEMMA, QWEN, codes, model, plan_of, run_scripted

QUESTION = "We have one laptop. Where should the backups go?"
AWAY, OFF_SITE, ELSEWHERE = "Keep them away from the house.", "Store them off-site.", "Put them somewhere else."
AT_HOME = "Keep them at home."


def panel(answers, alike=(), script=None, models=(QWEN, GEMMA), **fields):
    """`alike` has the sets of wordings that the matcher calls the same."""

    def answering(asked):
        if asked.step == "blind":
            asked.reply["position"] = answers["ABCD".index(asked.seat)]
        if asked.step == "match":
            pair = set(re.findall(r"^(?:First|Second): (.*)", asked.prompt, re.MULTILINE)[-2:])
            asked.reply["views"] = "agree" if any(pair <= each for each in alike) else "disagree"
        return script(asked) if script else None

    return run_scripted(PanelRequest(question=QUESTION, panelists=len(answers), seed=1, **fields), answering, models)


def holders(tally):
    return [count.holders for count in tally]


def test_one_view_in_two_wordings_is_agreement_and_each_wording_is_kept():
    run, author = panel([AWAY, OFF_SITE], [{AWAY, OFF_SITE}])
    assert holders(run.result.blind_tally) == holders(run.result.final_tally) == [["A", "B"]]
    assert (run.result.unanimous, run.result.conclusion.position) == (True, OFF_SITE)
    assert [each.own_words for each in run.result.rounds.blind] == [AWAY, OFF_SITE]
    assert len(author.at("match")) == 1


def test_two_views_stay_apart():
    run, _ = panel([AWAY, AT_HOME])
    assert holders(run.result.final_tally) == [["A"], ["B"]]


def test_an_unusable_match_joins_nothing_and_costs_no_seat():
    run, _ = panel([AWAY, OFF_SITE], [{AWAY, OFF_SITE}], lambda asked: "" if asked.step == "match" else None)
    assert (run.status, codes(run), run.result.unanimous) == ("completed", [], False)


@pytest.mark.parametrize(
    ("answers", "options", "unanimous"),
    [
        (["Yes, move them.", "No, leave them."], (), False),
        (["Yes, move them.", "Yes. A second place is safer."], (), True),
        ([AWAY, OFF_SITE], (AWAY, OFF_SITE), False),
    ],
)
def test_no_model_is_asked_where_code_can_tell(answers, options, unanimous):
    run, author = panel(answers, [set(answers)], options=options)
    assert (author.at("match"), run.result.unanimous) == ([], unanimous)


def test_a_vague_answer_does_not_join_two_that_differ():
    run, _ = panel([ELSEWHERE, AWAY, AT_HOME], [{ELSEWHERE, AWAY}, {ELSEWHERE, AT_HOME}])
    assert holders(run.result.final_tally) == [["A", "C"], ["B"]]


def rewording(step, words, seat=None):
    def script(asked):
        if asked.step == step and seat in (None, asked.seat):
            asked.reply |= {"position": "another", "own_words": words}

    return script


def test_a_panelist_who_rewords_its_answer_has_not_changed_it():
    run, author = panel([AWAY, AT_HOME], [{AWAY, OFF_SITE}], rewording("final", OFF_SITE, "A"))
    assert (run.result.changes, author.at("grounds"), run.result.rounds.final[0].position) == ([], [], AWAY)


def test_a_facilitator_who_rewords_an_answer_has_no_view_of_its_own():
    run, _ = panel([AWAY, AT_HOME], [{AWAY, OFF_SITE}], rewording("synthesis", OFF_SITE))
    assert (run.result.conclusion.held_by, run.result.conclusion.facilitators_own) == (["A"], False)


def test_a_later_wording_that_fits_both_views_does_not_join_them():
    run, _ = panel([AWAY, AT_HOME], [{ELSEWHERE, AWAY}, {ELSEWHERE, AT_HOME}], rewording("final", ELSEWHERE, "B"))
    assert (holders(run.result.final_tally), run.result.changes) == ([["A"], ["B"]], [])


def test_the_ablest_seated_model_matches_and_reads_only_what_is_asked():
    models = [model("small-1b"), model("middle-3b"), model("tiny-0.5b"), model("unseated-70b")]
    _, author = panel([AWAY, AT_HOME], models=models, seats_by_ability=False)
    (asked,) = author.at("match")
    assert asked.model == "middle-3b"
    assert "Where should the backups go?" in asked.prompt
    assert "one laptop" not in asked.prompt


@pytest.mark.parametrize(("options", "calls"), [((), 3), ((AWAY, AT_HOME), 0)])
def test_the_plan_counts_a_call_for_each_pair(options, calls):
    plan = plan_of(PanelRequest(question=QUESTION, panelists=3, options=options), [QWEN, GEMMA], estimated_inspection)
    assert sum(each.calls for each in plan.rounds if each.name == "Matching views") == calls


@pytest.mark.parametrize(("answers", "is_a_minority"), [([AWAY, AT_HOME], False), ([AWAY, AWAY, AT_HOME], True)])
def test_a_tie_has_no_minority(answers, is_a_minority):
    run, author = panel(answers)
    assert ("The minority view" in author.at("synthesis")[0].prompt) == is_a_minority
    assert any(block.label == "Minority view" for block in run_document(run)) == is_a_minority
