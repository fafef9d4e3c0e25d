"""A finished audit, as stored and as printed by --json."""

from typing import Literal

from pydantic import BaseModel

Verdict = Literal["confirmed", "supported", "contested", "revised", "uncertain"]
Agreement = Literal["agree", "disagree", "N/A"]


class Solution(BaseModel):
    answer: str
    working: str
    model: str | None
    """None for the user's own draft."""


class Probe(BaseModel):
    kind: str
    answer: str
    program: str
    output: str
    model: str


class AuditResult(BaseModel):
    answer: str | None
    """None when the verdict is `uncertain`: the three values are all that there is."""
    reason: str
    route: str
    route_reason: str
    shape: str
    draft: Solution
    resolve: Solution | None
    probe: Probe | None
    counterexample: None = None
    """A recomputation gives a value, never a counterexample."""
    audit_line: str
