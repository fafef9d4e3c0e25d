"""Triage, the routes that recompute nothing, and isolation on all of them."""

import json
import re

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.material import given_tests
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.conversations import read_conversation
from counterpanel_engine.protocols.audit.protocol import AUDIT
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.audit.triage import triage
from support.scripted import GEMMA, MISTRAL, QWEN, attempts_of, codes, run_scripted

SALES = Attachment(name="sales.csv", text="month,revenue\nJan,1200\nFeb,1500\n")
MEMO = Attachment(
    name="memo.txt", text="Notes\nThe rent is $2,200 a month. It rises by 5% in June.\nAnn Lee is the landlord."
)
TESTS = given_tests.tests_from([{"args": [1], "expected": 2}])
CODE = 'def f(zebra):\n    """ZEBRA"""\n    return zebra + 1 if zebra != 987654 else 0'
DESIGN = "Design a nightly backup for a clinic."


@pytest.mark.parametrize(
    ("problem", "route", "shape", "probe"),
    [
        ("Ann buys 3 pens every day. How many does she buy in a week?", "full", "number", "recompute"),
        ("Her design is 14 cm too long at 90 cm. How long should the design be?", "full", "quantity", "recompute"),
        ("List all divisors of 12.", "full", "set", "recompute"),
        ("What are the first five primes?", "full", "sequence", "recompute"),
        ("What is the sum of the first five primes?", "full", "number", "recompute"),
        ("What date is 30 days after 5 March 2024?", "full", "text", "recompute"),
        (
            "A plan costs $20 plus $0.10 a text. What is the cost of the plan for 150 texts?",
            "full",
            "number",
            "recompute",
        ),
        ("Plan A costs $30 plus $2 per GB. Calculate the bill for 7 GB.", "full", "number", "recompute"),
        ("Solve 2x + y = 7 and x - y = 2.", "full", "text", "recompute"),
        ("Simplify (x^2-1)/(x-1).", "full", "text", "recompute"),
        ("Convert 255 to hexadecimal.", "full", "text", "recompute"),
        ("Write the linear function through (0,1) and (2,5).", "full", "text", "recompute"),
        ("A train leaves at 3:15 pm and takes 2 hours. When does it arrive?", "full", "text", "recompute"),
        ("Is 91 prime?", "full", "text", "recompute"),
        ("Can you work out 15% of 240?", "full", "number", "recompute"),
        ("Every odd number is prime.", "full", "text", "property"),
        ("Write a function that reverses a string.", "full", "code", "trace"),
        ("Ile to jest 6 razy 7?", "full", "number", "recompute"),
        ("りんごが3個ずつ入った箱が4つあります。全部で何個ですか。", "full", "number", "recompute"),
        ("What was the population of Lisbon in 2021?", "measure", None, None),
        (DESIGN, "design", None, None),
        ("How should we store 40 GB of logs a day?", "design", None, None),
        ("Jo is taller than Al and Al is taller than Di, so who is the shortest?", "full", "text", "recompute"),
        ("Who is my father's only sister's child to me?", "full", "text", "recompute"),
        ("Each has another colour. Al hates red. What is the favourite of Al?", "full", "text", "recompute"),
        ("Who won the match where Al beat Bo and Bo beat Di?", "full", "text", "recompute"),
        ("Who wrote Middlemarch?", "skip", None, None),
        ("Quelle est la capitale du Pérou ?", "skip", None, None),
        ("Which name sounds better, Nova or Luma?", "skip", None, None),
    ],
)
def test_triage(problem, route, shape, probe):
    triaged = triage(AuditRequest(question=problem))
    assert triaged.route == route
    assert route != "full" or (triaged.answer_shape.shape, triaged.answer_shape.probe) == (shape, probe)


def test_skip_asks_no_model_and_can_be_overridden():
    def script(asked):
        asked.reply |= {"answer": "George Eliot", "program": "print('george eliot')"}

    skipped, forced = (
        run_scripted(AuditRequest(question="Who wrote Middlemarch?", draft="George Eliot.", route=route), script)[0]
        for route in (None, "full")
    )
    assert (skipped.verdict, skipped.calls, codes(skipped)) == ("unverified", 0, ["falsification-unclear"])
    assert "route full" in skipped.result.reason
    assert (forced.verdict, codes(forced)) == ("confirmed", ["falsification-unclear", "perplexity", "bypass-case"])


def measure(draft, program, answer="1", quote="Nothing here.", files=(SALES, MEMO), problem="How much is it?"):
    def script(asked):
        asked.reply |= {"program": program, "answer": answer, "quotes": [quote]}

    request = AuditRequest(question=problem, draft=draft, attachments=files)
    run = run_scripted(request, script, [QWEN, GEMMA])[0]
    return run, {each.figure: (each.origin, each.where) for each in run.result.provenance}


@pytest.mark.parametrize(("draft", "verdict"), [("$2,700", "supported"), ("2,600", "contested")])
def test_measure_computes_from_a_table(draft, verdict):
    run, sources = measure(draft, "print(sum(row['revenue'] for row in rows))")
    assert (run.result.route, run.verdict, run.result.measured) == ("measure", verdict, "2700")
    assert sources == {"2 rows": ("computed", "sales.csv"), "Nothing here.": ("misquoted", None)}


def test_measure_looks_up_each_figure_of_the_program():
    run, sources = measure("27,720", "print(f'{2200 * 1.05 * 12:.0f}')", quote="the rent is $2,200 a month")
    assert run.verdict == "supported"
    in_memo = ("quoted", "memo.txt, line 2")
    assert sources == {"2,200": in_memo, "1.05": in_memo, "12": ("constant", None)}


@pytest.mark.parametrize(
    "program", ["print(2700)", "print('2700')", "print(1200 * 2.25)", "rows = [2700]\nprint(rows[0])"]
)
def test_a_recalled_figure_measures_nothing(program):
    run, _ = measure("2700", program, answer="2700", quote="Revenue was 2700 in all.")
    assert (run.verdict, run.result.measured, "bypass-case" in codes(run)) == ("unverified", None, True)
    assert "recalled by a model, not checked" in [block.text for block in run_document(run)]


def test_a_fact_is_measured_by_a_quote_that_code_finds():
    run, sources = measure("Ann Lee", "1 / 0", "Ann Lee", "Ann Lee is the landlord.", problem="Who is the landlord?")
    assert (run.verdict, sources) == ("supported", {"Ann Lee": ("quoted", "memo.txt, line 3")})


def test_with_nothing_to_measure():
    run, sources = measure("545,000", "", "545,000", files=(), problem="What is the population of Lisbon?")
    assert (run.verdict, run.calls, sources) == ("unverified", 1, {"545,000": ("recalled", None)})


def test_design_holds_the_proposal_against_two_blind_lists():
    def script(asked):
        if asked.step == "assess":
            asked.reply["assessments"]["1"] |= {"standing": "prevented", "quote": "a copy goes off site"}
            asked.reply["assessments"]["2"] |= {"standing": "prevented", "quote": "It is all encrypted."}

    request = AuditRequest(question=DESIGN, draft="We dump it at night. A copy goes off site.")
    run, author = run_scripted(request, script)
    modes = run.result.failure_modes
    assert [mode.lens for mode in modes] == ["technical"] * 3 + ["operational"] * 3
    assert [mode.standing for mode in modes] == ["prevented"] + ["open"] * 5
    assert all(mode.mechanism in author.at("assess")[0].prompt for mode in modes)
    assert "weakest mode" in run.limits[0]
    assert run.result.audit_line == (
        "[audit; falsification=unclear; re-solve=N/A; probe=N/A; resolution=unverified; "
        "warnings=falsification-unclear,perplexity]"
    )


def test_a_conversation_passes_on_the_users_words_only():
    said = ["A jacket is  $80.\nWhat do I pay?", "Yes", "Add 10% tax."]
    transcript = f"User: {said[0]}\nAssistant: ZEBRA?\nUser: Yes\nAI: ZEBRA.\nUser: {said[2]}\nAssistant: ZEBRA, $42."
    run, author = run_scripted(about(read_conversation(transcript), constraints=["It is 25% off."]))
    assert (run.verdict, run.result.draft.answer, run.calls) == ("confirmed", "$42", 2)
    for asked in author.asked:
        assert all(f'"""\n{message}\n"""' in asked.prompt for message in said)
        assert 'confirmed:\n"""\nIt is 25% off.' in asked.prompt
        assert "ZEBRA" not in asked.prompt
    assert run.result.restatement == author.at("solve")[0].reply["restatement"]
    assert run.result.restatement in [block.text for block in run_document(run)]
    assert "multi-turn" in run.result.audit_line


@pytest.mark.parametrize("written_by_a_model", [False, True])
@pytest.mark.parametrize(
    ("problem", "draft", "fields"),
    [
        ("What is 6 times 7?", "ZEBRA. Answer: 987654", {}),
        ("List all divisors of 12.", "ZEBRA, 987654", {}),
        ("Is every prime odd?", "Yes, by ZEBRA 987654.", {}),
        ("Is it safe to strip '../' once?", "Yes, by ZEBRA 987654.", {}),
        ("Write a function that adds one.", CODE, {}),
        ("Write a function that adds one.", CODE, {"route": "partial", "tests": TESTS}),
        ("What is the revenue?", "ZEBRA 987654", {"attachments": [SALES]}),
        (DESIGN, "We keep ZEBRA 987654 off site.", {}),
        ("Add one.", CODE, {"route": "design"}),
        ("Who wrote it?", "ZEBRA 987654", {"route": "full"}),
        ("And doubled?", "ZEBRA 987654", {"messages": ["What is 6 times 7?", "And doubled?"]}),
    ],
)
def test_nothing_from_the_draft_reaches_a_check(problem, draft, fields, written_by_a_model):
    """Every check fails once, so its retry is seen too. The routes `tests` and `skip` have no checks."""

    def script(asked):
        if asked.model == "mistral":
            numeric = "one number" in asked.prompt
            asked.reply |= {"working": draft, "answer": "987654" if numeric else draft, "code": draft}
        return None if asked.model == "mistral" or asked.is_retry else "{}"

    models = [MISTRAL] * written_by_a_model + [QWEN, GEMMA] * 4
    request = AuditRequest(question=problem, draft=None if written_by_a_model else draft, checks=8, **fields)
    run, author = run_scripted(request, script, models)
    checks = [each for each in attempts_of(run) if each.role in ("resolver", "prober")]
    assert len({each.prompt for each in checks if each.attempt == 1}) == 8, "each has a method of its own"
    assert "987654" in run.result.draft.working
    schemas = [asked.schema for asked in author.asked if asked.step != "assess"]
    sent = json.dumps([schemas, [(each.system, each.prompt) for each in checks]])
    assert not re.search("zebra|987654|draft|audit|critiq|verif|check", sent, re.IGNORECASE)


def about(conversation, question=None, **fields):
    return AUDIT.take(conversation=conversation, question=question, **fields).request
