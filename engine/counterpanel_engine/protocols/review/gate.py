"""The gate: code, not a model, has the last word on GO or HOLD."""

import re
from collections.abc import Sequence

from counterpanel_engine.protocols.check.result import Finding
from counterpanel_engine.protocols.review.debate import Debate
from counterpanel_engine.protocols.review.result import Gate, GateRule, Verdict
from counterpanel_engine.protocols.review.roster import FEWEST_TO_CHALLENGE
from counterpanel_engine.rounds.session import RejectedReply


def apply_gate(debate: Debate, flaws: Sequence[Finding], *, is_uncosted: bool, is_too_small: bool) -> Gate:
    """The judgment has passed its contract, so a GO in it answers every blocker and retains a conclusion."""
    planned, reports, reviewers_total = debate.planned, len(debate.reports), debate.reviewers
    reviews, blockers, judgment = debate.reviews, debate.blockers, debate.judgment
    blocked = sum(review.decision == "block" for review in reviews)

    def gate(verdict: Verdict, rule: GateRule, reason: str) -> Gate:
        return Gate(
            verdict=verdict,
            rule=rule,
            reason=reason,
            reviewers_total=reviewers_total,
            reviewers_parsed=len(reviews),
            blocked=blocked,
            caution=sum(review.decision == "proceed_with_caution" for review in reviews),
            blockers=blockers,
            conditions=[each.answer for each in judgment.blocker_answers]
            if judgment and blocked and verdict == "GO"
            else [],
        )

    if planned >= FEWEST_TO_CHALLENGE:
        if reports < FEWEST_TO_CHALLENGE:
            return gate("HOLD", "too-few-reports", f"Only {reports} of {planned} reports were usable.")
        if 2 * len(reviews) < reviewers_total:
            return gate("HOLD", "too-few-reviews", f"Only {len(reviews)} of {reviewers_total} reviews were usable.")
        if len({index for review in reviews for index in review.reviewed}) < reports:
            return gate("HOLD", "report-unread", "A report was read by no reviewer.")
    if flaws:
        return gate("HOLD", "finding", "The check found a flaw in the plan, which no opinion can overrule.")
    if is_uncosted:
        return gate("HOLD", "uncosted", "No option's total is settled, so this review cannot tell which is cheaper.")
    if is_too_small:
        return gate("HOLD", "small-judge", "The judge's model is too small for its ruling to be relied on.")
    if judgment and judgment.verdict == "GO":
        return gate("GO", "judge", "The judge found the recommendation safe to act on, under its conditions.")
    if judgment:
        return gate("HOLD", "judge", "The judge's verdict stands: something must be settled first.")
    all_proceed = len(reviews) == reviewers_total and all(review.decision == "proceed" for review in reviews)
    leaned_to_hold = debate.judged and any(map(_leaned_to_hold, debate.judged.rejected))
    if reviews and all_proceed and not blockers and not leaned_to_hold:
        reason = (
            "There was no usable judgment. This rests on the reviewers' signals alone: all of them said to proceed."
        )
        return gate("GO", "reviewer-signals", reason)
    return gate("HOLD", "no-judgment", "There was no usable judgment, and the rest of the record cannot carry a GO.")


def _leaned_to_hold(reply: RejectedReply) -> bool:
    if reply.data is not None:
        return reply.data["verdict"] == "HOLD" or all(each["ruling"] == "overturn" for each in reply.data["rulings"])
    # Too broken to read, so go by its words. Headings list every choice in brackets.
    said = re.sub(r"\([^()\n]*\):", ":", reply.text)
    rulings = set(re.findall(r"\b(retain|needs.more.evidence|overturn)", said.lower()))
    return rulings == {"overturn"} or bool(re.search(r"\bhold\b", said, re.IGNORECASE))
