"""The audit table: code compares the three values and names the verdict."""

from dataclasses import dataclass

from counterpanel_engine.equivalence import Equivalence, compare
from counterpanel_engine.protocols.audit.result import Agreement, Verdict


@dataclass(frozen=True)
class Decision:
    verdict: Verdict | None
    answer: str | None
    reason: str


def agreement(first: str | None, second: str | None) -> Agreement:
    if first is None or second is None:
        return "N/A"
    return "agree" if compare(first, second) is Equivalence.SAME else "disagree"


def decide(draft: str, resolve: str | None, probe: str | None) -> Decision:
    by_resolve, by_probe = agreement(draft, resolve), agreement(draft, probe)
    if resolve is None and probe is None:
        return Decision(None, None, "Neither check gave a usable reply.")
    if by_resolve == by_probe == "disagree" and agreement(resolve, probe) == "agree":
        return Decision("revised", resolve, "The re-solve and the program agree with each other, against the draft.")
    if by_resolve == by_probe == "agree":
        return Decision("confirmed", draft, "The draft, the re-solve and the program all agree.")
    if by_resolve == "agree" and by_probe == "disagree":
        return Decision("contested", draft, f"The re-solve agrees with the draft, but the program gives {probe}.")
    if by_resolve == "agree":
        return Decision("supported", draft, "The re-solve agrees with the draft, and there was no usable program.")
    if by_probe == "agree":
        other = "there was no usable re-solve" if resolve is None else f"the re-solve gives {resolve}"
        return Decision("supported", draft, f"The program agrees with the draft, but {other}.")
    return Decision("uncertain", None, "No two of the values agree.")


def audit_line(draft: str, resolve: str | None, probe: str | None, verdict: Verdict | None, warnings: list[str]) -> str:
    fields = {
        "falsification": "recompute",
        "re-solve": agreement(draft, resolve),
        "probe": agreement(draft, probe),
        "resolution": verdict or "N/A",
        "warnings": ",".join(warnings) or "none",
    }
    return f"[audit; {'; '.join(f'{name}={value}' for name, value in fields.items())}]"
