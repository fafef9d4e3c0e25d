"""How a panel reads."""

from counterpanel_engine.protocols.panel.result import Attack, Conclusion, Condition, PanelResult, Rounds
from counterpanel_engine.reports.blocks import Block, Blocks, items, section, spaced, tally_line

_CHANGES = {
    "grounded": "on an attack",
    "withdrawn": "then went back when questioned",
    "sycophancy": "with no grounds: sycophancy, so the blind position counts",
}


def summary(result: PanelResult) -> Blocks:
    if conclusion := result.conclusion:
        holders = "the facilitator's own view; no panelist holds it"
        if not conclusion.facilitators_own:
            holders = f"held by {', '.join(conclusion.held_by)}"
        yield Block("text", f"{conclusion.position} ({holders}; confidence {conclusion.confidence} of 5)")
    yield from section("Positions", _positions(result))
    yield from section("Agreements", _agreements(result))
    yield from section("Live disagreements", _disagreements(result))
    if conclusion:
        yield from section("Conclusion", _conclusion(conclusion))


def record(result: PanelResult) -> Blocks:
    yield from section("Blind answers", _blind(result.rounds))
    yield from section("Cross-critique", _critiques(result.rounds))
    yield from section("Final positions", _final(result.rounds))


def _positions(result: PanelResult) -> Blocks:
    if result.blind_tally:
        yield Block("text", tally_line(result.blind_tally), "Blind")
    if result.final_tally:
        yield Block("text", tally_line(result.final_tally), "Final, unanimous" if result.unanimous else "Final")
        if not result.changes:
            yield Block("text", "Nobody changed position.")
    for change in result.changes:
        moved = f"{change.panelist} moved from “{change.before}” to “{change.after}”, {_CHANGES[change.status]}."
        yield Block("item", moved)
        yield from items("Grounds", [change.grounds] if change.grounds else [], depth=1)


def _agreements(result: PanelResult) -> Blocks:
    for each in result.agreements:
        yield Block("item", each.point)
        yield Block("item", each.best_argument, "Best argument", depth=1)
    if result.agreements:
        yield Block("text", result.agreements[0].worth, "Worth")


def _disagreements(result: PanelResult) -> Blocks:
    for each in result.disagreements:
        yield Block("item", each.issue)
        yield Block("item", each.sides, "Sides", depth=1)
        label = "Ruling" if each.resolved else "Unresolved; to settle it"
        yield Block("item", each.ruling or each.would_settle or "", label, depth=1)


def _conclusion(conclusion: Conclusion) -> Blocks:
    yield Block("text", conclusion.position, "Position")
    yield Block("text", conclusion.reasoning, "Why")
    yield from items("Would reverse it", conclusion.would_reverse)
    yield from items("Minority view", [conclusion.minority_view] if conclusion.minority_view else [])
    for each in conclusion.critiques:
        yield Block("item", each.attack.argument, f"Attack by {each.attack.by}, {each.standing}")
        yield Block("item", each.reason, "Why", depth=1)
    yield Block("text", ", ".join(conclusion.models), "Models that ran")


def _condition(condition: Condition, depth: int) -> Blocks:
    if condition.checkable:
        yield Block("item", condition.look_at, "Look at", depth)
        yield Block("item", condition.would_sink, "False if", depth)
    else:
        yield Block("item", "No checkable falsification condition was given.", depth=depth)


def _blind(rounds: Rounds) -> Blocks:
    for answer in rounds.blind:
        yield Block("subheading", f"Panelist {answer.panelist} ({answer.method}; {answer.model})")
        for claim in answer.claims:
            support = "" if claim.condition.checkable else ", unsupported"
            yield Block("item", claim.text, f"{claim.basis.capitalize()}, {claim.rating} of 5{support}")
            yield from _condition(claim.condition, 1)
        yield Block("text", f"{answer.position} (confidence {answer.confidence} of 5)", "Position")


def _attack(attack: Attack) -> Blocks:
    yield Block("item", f"“{attack.quote}”", f"On {', '.join(attack.targets)}")
    yield Block("item", attack.argument, spaced(attack.kind).capitalize(), depth=1)
    if (evidence := attack.evidence) is None:
        return
    if evidence.kind == "quote":
        yield Block("item", f"“{evidence.source}”", f"Quote, {spaced(evidence.outcome)} in the question", depth=1)
        return
    expected = f" (expected {evidence.expected})" if evidence.expected else ""
    yield Block("item", f"{evidence.output}{expected}", f"Program, {spaced(evidence.outcome)}", depth=1)
    yield Block("code", evidence.source, depth=1)


def _critiques(rounds: Rounds) -> Blocks:
    for critique in rounds.critiques:
        yield Block("subheading", f"Panelist {critique.panelist} ({critique.model})")
        for attack in critique.attacks:
            yield from _attack(attack)
        yield from items("Agrees", critique.agreements)


def _final(rounds: Rounds) -> Blocks:
    for final in rounds.final:
        yield Block("subheading", f"Panelist {final.panelist} ({final.model})")
        for response in final.responses:
            yield Block("item", response.attack.argument, f"Attack by {response.attack.by}")
            yield Block("item", response.reason, f"{response.stance.capitalize()}s", depth=1)
        yield Block("item", final.doubt, "Still doubts")
        yield from _condition(final.condition, 0)
        yield Block("text", f"{final.position} (confidence {final.confidence} of 5)", "Position")
