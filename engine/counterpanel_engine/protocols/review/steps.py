"""The rounds of a review in their order, and the result that they make."""

from collections.abc import Sequence
from dataclasses import replace

from counterpanel_engine.domain.protocol import Ending, Round, User
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.check.steps import Agenda
from counterpanel_engine.protocols.review import contracts, opening
from counterpanel_engine.protocols.review.debate import CHALLENGE, JUDGMENT, REPORTS, Case, Debate
from counterpanel_engine.protocols.review.facts import Facts
from counterpanel_engine.protocols.review.forecasts import with_forecasts
from counterpanel_engine.protocols.review.gate import apply_gate
from counterpanel_engine.protocols.review.hiring import HIRE, hire
from counterpanel_engine.protocols.review.judging import Docket
from counterpanel_engine.protocols.review.opinions import Advisers, Heard
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.protocols.review.result import (
    Judgment,
    Report,
    Review,
    ReviewResult,
)
from counterpanel_engine.protocols.review.roster import (
    FEWEST_TO_CHALLENGE,
    Roster,
    seat_roster,
)
from counterpanel_engine.rounds import effort
from counterpanel_engine.rounds.seating import is_tiny, letter
from counterpanel_engine.rounds.session import Session
from counterpanel_models.port import Model


def rounds(request: ReviewRequest, agenda: Agenda, facts: Facts, models: Sequence[Model]) -> list[Round]:
    roster, count = seat_roster(request, models), request.specialists
    challengers = roster.reviewers + roster.skeptic
    sentence = "x" * 100
    conclusions = request.options[:count] or [f"{letter(index)}{sentence[:40]}" for index in range(3)]
    report = contracts.report_form(conclusions, facts).group.tokens
    review = contracts.challenge_form(contracts.aimed_at(conclusions), [], facts).group.tokens
    docket = Docket({each: [sentence] for each in conclusions}, facts, conclusions, [sentence] * len(challengers))
    # Later seats read neither the passages nor the headings.
    reports, reviews = count * report * 2 // 3, len(challengers) * review * 2 // 3
    thought = effort.thought_tokens(roster.judge.model, request.effort)
    planned = [
        Round(HIRE, [roster.coordinator], 0, contracts.hiring_form(count).group.tokens),
        Round(REPORTS, roster.specialists, 0, report, blind=True),
        Round(CHALLENGE, challengers, reports, review),
        Round(JUDGMENT, [roster.judge], reports + reviews, docket.form().group.tokens, thought=thought),
    ]
    advised = Advisers.of(agenda).rounds(roster.judge, models) if is_tiny(roster.judge.model) else []
    planned = [*planned, *advised] if _debates(request, roster) else [replace(advised[0], blind=True), *advised[1:]]
    return [replace(each, thinks=False) for each in planned if each.seats]


def _debates(request: ReviewRequest, roster: Roster) -> bool:
    """Before a tiny judge, the debate goes only on the record, which is not worth the wait to someone in a hurry."""
    return request.effort != "quick" or not is_tiny(roster.judge.model)


def run(request: ReviewRequest, agenda: Agenda, facts: Facts, session: Session, user: User) -> Ending[ReviewResult]:
    roster = seat_roster(request, session.models)
    opened = opening.run(request, agenda, facts, session, user)
    material = Material("\n".join([request.question, *request.options]), request.attachments)
    session, checked, case = opened.session, opened.checked, Case(opened, facts, material)
    debate = Debate()
    if _debates(request, roster):
        specialists = hire(session, roster.coordinator, request.specialists, user.edit_specialists)
        debate = case.debate(request, roster, specialists, agenda)
    is_too_small = is_tiny(debate.judged.author) if debate.judged else not debate.planned
    judge = debate.judged.seat if debate.judged else roster.judge
    heard = Advisers.of(agenda).heard(judge, session) if is_too_small else Heard()
    authors = debate.authors or heard.authors
    is_too_small &= bool(authors)
    case.mark_figures(heard.opinions)
    replies: list[Judgment | Report | Review] = [*filter(None, [debate.judgment]), *debate.reports, *debate.reviews]
    checked.worksheet = with_forecasts(checked.worksheet, replies, agenda.givens)
    result = ReviewResult(
        **dict(checked),
        comparison=opened.comparison,
        unweighed=facts.unweighed(passage for each in replies for passage in each.passages) if replies else [],
        judge_failed=bool(debate.judged and debate.judged.attempts[-1].is_fault),
        reports=debate.reports,
        reviews=debate.reviews,
        judgment=debate.judgment,
        gate=apply_gate(debate, checked.flaws, is_uncosted=opened.comparison.is_uncosted, is_too_small=is_too_small),
        blind_tally=debate.tally,
        unchallenged=len(debate.reports) < FEWEST_TO_CHALLENGE,
        judge_is_too_small=is_too_small,
        opinions=heard.opinions,
        small_print=heard.small_print,
    )
    if authors:
        return Ending(result, authors, result.gate.verdict)
    # What the check found, and the options' totals, still stand.
    failure = "No specialist gave a usable report." if debate.planned else "No model gave a usable opinion."
    return Ending(result, failure=failure)
