"""A finished audit, as stored and as printed by --json."""

from typing import Literal

from pydantic import BaseModel

from counterpanel_engine.domain.run import MainPoints, Run

Verdict = Literal["confirmed", "supported", "contested", "revised", "refuted", "uncertain", "unverified"]
Agreement = Literal["agree", "disagree", "disagree-counterexample", "N/A"]
ProbeKind = Literal["trace", "property", "recompute", "invariant", "attack"]
CaseFinding = Literal["counterexample", "not_run", "crash", "uncertain", "contested", "supported", "confirmed"]
"""From worst to best."""
Standing = Literal["open", "prevented"]


class Solution(BaseModel):
    answer: str
    """For code, the code."""
    working: str
    model: str | None
    """None for the user's own draft."""


class Counterexample(BaseModel):
    """An input that was really run."""

    input: str
    expected: str
    actual: str
    found_by: str
    """A probe's kind, or `given test`."""


class TracedCase(BaseModel):
    input: str
    expected: str
    draft: str
    resolve: str | None
    finding: CaseFinding


class Probe(BaseModel):
    kind: str
    answer: str
    """Empty for a trace, and for a search that found nothing."""
    program: str
    output: str
    model: str
    method: str = ""
    agreement: Agreement = "N/A"
    """With the draft."""
    objection: str | None = None
    """A counterexample that it offered and no run bore out."""
    cases: list[TracedCase] = []


class GivenTestsRun(BaseModel):
    total: int
    passed: int
    not_run: int
    failures: list[Counterexample]
    """The first few."""
    unreached_lines: list[int]
    """The first line of each block of the code that no test entered."""
    obstacle: str | None = None
    """What the sandbox lacked."""
    runaway: Counterexample | None = None
    """A test on which the code seems to loop for ever. That is no failure until another version passes it."""


class Provenance(BaseModel):
    figure: str
    origin: Literal["quoted", "computed", "constant", "recalled", "misquoted"]
    where: str | None = None
    quote: str | None = None


class FailureMode(BaseModel):
    lens: str
    model: str
    name: str
    mechanism: str
    symptom: str
    standing: Standing | None = None
    """None if the proposal was not held against it."""
    reason: str | None = None
    quote: str | None = None
    """The words of the proposal that prevent it, as found by code."""


class AuditResult(BaseModel):
    answer: str | None
    """None when the audit leaves no answer standing."""
    reason: str
    route: str
    route_reason: str
    shape: str
    draft: Solution | None
    """None only when the route is `skip` and none was given."""
    resolve: Solution | None
    probe: Probe | None
    counterexample: Counterexample | None = None
    restatement: str | None = None
    """How the re-solver understood a problem that was spread over a conversation."""
    added_checks: list[Probe] = []
    missing_checks: list[str] = []
    tests: GivenTestsRun | None = None
    measured: str | None = None
    """The value that the user's material gives."""
    provenance: list[Provenance] = []
    failure_modes: list[FailureMode] = []
    parting: str | None = None
    """Where the workings of a revised draft and of the re-solve part, if code can tell."""
    audit_line: str


class AuditRun(Run):
    kind: Literal["audit"] = "audit"
    result: AuditResult | None = None

    @property
    def main_points(self) -> MainPoints:
        if self.result is None:
            return {}
        said = {"verdict": self.verdict, "answer": self.result.answer}
        return {name: [] if line is None else [line] for name, line in said.items()}
