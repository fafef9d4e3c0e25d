import pytest

from counterpanel_engine.protocols.audit.request import AuditRequest
from support.scripted import GEMMA, QWEN, run_scripted

CLAIM = "Is n*n + n + 41 prime for every whole number n?"
HOLDS = "def holds(n):\n    return all((n * n + n + 41) % d for d in range(2, n * n + n + 41))\n"
FINDS, MISSES = ({"approach": "program", "program": f"{HOLDS}inputs = range({end})"} for end in (50, 30))
IN_WORDS = {"approach": "words", "case": "Some very large number breaks it."}
ALWAYS_FALSE = {"approach": "program", "program": "def holds(n):\n    return False\ninputs = [1, 2]"}
BROKEN = {"approach": "program", "program": "import sympy\ndef holds(n):\n    return False\ninputs = [1]"}


def audit(draft, resolve, *searches, problem=CLAIM):
    def script(asked):
        is_first = any(words in asked.prompt for words in ("violates", "attacker")) or len(searches) == 1
        asked.reply |= (
            {"answer": "No"} | searches[0 if is_first else 1] if asked.step == "search" else {"answer": resolve}
        )

    return run_scripted(AuditRequest(question=problem, draft=draft, checks=len(searches) + 1), script, [QWEN, GEMMA])[0]


@pytest.mark.parametrize(
    ("draft", "resolve", "search", "verdict", "probe"),
    [
        ("Yes, it always is.", "no", FINDS, "revised", "disagree-counterexample"),
        ("The claim is true.", "yes", FINDS, "refuted", "disagree-counterexample"),
        ("No: take n = 40.", "no", FINDS, "confirmed", "agree"),
        ("It breaks down somewhere.", "yes", FINDS, "uncertain", "disagree"),
        ("No one has seen it fail.", "no", MISSES, "uncertain", "N/A"),
        ("Yes.", "yes", MISSES, "supported", "N/A"),
        ("Yes.", "yes", {"approach": "nothing"}, "supported", "N/A"),
        ("Yes.", "yes", IN_WORDS, "contested", "disagree"),
        ("Yes.", "yes", ALWAYS_FALSE, "contested", "disagree"),
        ("Yes.", "yes", BROKEN, "supported", "N/A"),
    ],
)
def test_only_a_run_bears_out_a_counterexample(draft, resolve, search, verdict, probe):
    run = audit(draft, resolve, search)
    assert (run.verdict, f"probe={probe};" in run.result.audit_line) == (verdict, True)
    found = run.result.counterexample
    assert (found and found.input) == ("holds(40)" if "counterexample" in probe else None)


@pytest.mark.parametrize(
    ("problem", "kind"),
    [
        (CLAIM, "property"),
        ("Each transfer moves money between two accounts. Does the total stay the same?", "invariant"),
        ("We strip '../' from each path once. Is that safe?", "attack"),
    ],
)
def test_the_claim_picks_the_probe(problem, kind):
    run = audit("Yes", "yes", FINDS, problem=problem)
    assert (run.result.probe.kind, run.result.counterexample.found_by) == (kind, kind)
    assert f"falsification={kind};" in run.result.audit_line


@pytest.mark.parametrize(("added", "verdict"), [(FINDS, "refuted"), (IN_WORDS, "contested"), (MISSES, "supported")])
def test_an_added_search(added, verdict):
    run = audit("Yes", "yes", MISSES, added)
    assert (run.verdict, [each.kind for each in run.result.added_checks]) == (verdict, ["invariant"])
