"""Hire, report blind, challenge, judge, gate."""

from collections.abc import Sequence

from counterpanel_engine.domain.protocol import EditSpecialists, Ending, Round
from counterpanel_engine.figures.check import check_figures, wrong_sums
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.review import contracts
from counterpanel_engine.protocols.review.gate import apply_gate, distinct_blockers
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.protocols.review.result import (
    AnsweredBlocker,
    Judgment,
    PlanStep,
    Report,
    Review,
    ReviewResult,
    RuledConclusion,
)
from counterpanel_engine.protocols.review.roster import FEWEST_FOR_SKEPTIC, FEWEST_TO_CHALLENGE, rotation, seat_roster
from counterpanel_engine.rounds import positions, prompts
from counterpanel_engine.rounds.events import Hired
from counterpanel_engine.rounds.positions import Count, Positions
from counterpanel_engine.rounds.seating import Seat, Specialist, letter
from counterpanel_engine.rounds.session import Ask, SeatResult, Session
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model
from counterpanel_resources import load

HIRE, REPORTS, CHALLENGE, JUDGMENT = "Hire", "Blind reports", "Challenge", "Judgment"


def rounds(request: ReviewRequest, models: Sequence[Model]) -> list[Round]:
    roster, count = seat_roster(request, models), request.specialists
    challengers = roster.reviewers + roster.skeptic
    report, review = (
        contracts.report_form(request.options).group.tokens,
        contracts.challenge_form().group.tokens,
    )
    sentence = "x" * 100
    judgment = contracts.judgment_form(
        request.options[:count] or [sentence] * count, [sentence], [sentence] * len(challengers)
    )
    planned = [
        Round(HIRE, [roster.coordinator], 0, contracts.hiring_form(count).group.tokens),
        Round(REPORTS, roster.specialists, 0, report, blind=True),
        Round(CHALLENGE, challengers, count * report, review),
        Round(JUDGMENT, [roster.judge], count * report + len(challengers) * review, judgment.group.tokens),
    ]
    return [each for each in planned if each.seats]


def run(request: ReviewRequest, session: Session, edit: EditSpecialists | None = None) -> Ending[ReviewResult]:
    roster = seat_roster(request, session.models)
    for wrong in (miscounted := wrong_sums(request.question)):
        session.warn("wrong-sum", f"A sum in your question does not work out: {wrong}. Every seat was told.")
    specialists = _hire(session, roster.coordinator, request.specialists, edit)
    reports, authors = _report_blind(session, roster.specialists, specialists, request.options)
    if not reports:
        return Ending(None, failure="No specialist gave a usable report.")
    material = Material("\n".join([request.question, *request.options]), request.attachments)
    _mark_figures(reports, material)
    blind_tally = positions.tally({report.letter: report.conclusion for report in reports})
    readings = list(zip(roster.reviewers, rotation(len(reports)), strict=False))
    if len(reports) >= FEWEST_FOR_SKEPTIC:
        readings += [(seat, list(range(len(reports)))) for seat in roster.skeptic]
    unchallenged = len(reports) < FEWEST_TO_CHALLENGE
    if unchallenged:
        session.warn("unchallenged", "With fewer than three reports there is no challenge, so nobody tested them.")
    reviews, challengers = _challenge(session, readings, reports, authors)
    _mark_figures(reviews, material)
    judge = session.outsider(roster.judge, authors + challengers)
    judged = _judge(session, judge, reports, reviews, blind_tally, has_wrong_sum=bool(miscounted))
    judgment = _judgment(judged, reports, reviews, blind_tally)
    _mark_figures([judgment] if judgment else [], material)
    gate = apply_gate(
        planned=request.specialists,
        reports=len(reports),
        reviewers_total=len(readings),
        reviews=reviews,
        judgment=judgment,
        rejected_judgments=judged.rejected,
    )
    result = ReviewResult(
        reports=reports,
        reviews=reviews,
        judgment=judgment,
        gate=gate,
        blind_tally=blind_tally,
        unchallenged=unchallenged,
    )
    return Ending(result, authors, gate.verdict)


def _keeping(earlier: Hired, edit: EditSpecialists | None) -> EditSpecialists:
    """For a resumed run: the user is asked again only if other specialists are proposed, and they had edited none."""
    kept = [Specialist(name=name, focus=focus) for name, focus in earlier.specialists]

    def choose(proposed: list[Specialist]) -> Sequence[Specialist]:
        if earlier.edited is not False or proposed == kept:
            return kept
        return edit(proposed) if edit else proposed

    return choose


def _mark_figures(replies: Sequence[Report | Review | Judgment], material: Material) -> None:
    for reply in replies:
        reply.figures = check_figures(reply.statements, material)


def _hire(session: Session, seat: Seat, count: int, edit: EditSpecialists | None) -> list[Specialist]:
    if session.replay.hired:
        edit = _keeping(session.replay.hired, edit)
    task = prompts.render("review/coordinator", count=count)
    hiring = session.ask(HIRE, Ask(seat, task, contracts.hiring_form(count))).value
    if hiring:
        specialists = [Specialist(**hire.model_dump()) for hire in hiring.specialists]
    else:
        session.warn("general-specialists", "No specialists were named for this question, so general ones sat.")
        specialists = [Specialist(**each) for each in load("specialists")["specialist"][:count]]
    proposed = [(each.name, each.focus) for each in specialists]
    if edit:
        specialists = list(edit(specialists))
        if len(specialists) != count or not all(each.name.strip() for each in specialists):
            raise InputError(f"The plan has {count} specialists. Give that many, each with a name.")
    hired = [(each.name, each.focus) for each in specialists]
    session.listener(Hired(specialists=hired, edited=hired != proposed))
    return specialists


def _report_blind(
    session: Session, seats: list[Seat], specialists: list[Specialist], options: Sequence[str]
) -> tuple[list[Report], list[Model]]:
    form, methods, listed = contracts.report_form(options), load("methods")["method"], Positions(options)
    asks = [
        Ask(
            seat,
            prompts.render("review/specialist", specialist=specialist, method=method, options=options),
            form,
        )
        for seat, specialist, method in zip(seats, specialists, methods, strict=False)
    ]
    reports, authors = [], []
    for index, outcome in enumerate(session.ask_many(REPORTS, asks)):
        if outcome.value:
            written = outcome.value.model_dump() | {"conclusion": listed.place(outcome.value.conclusion)}
            seated = {
                "letter": letter(index),
                "specialist": specialists[index],
                "method": methods[index]["name"],
            }
            reports.append(Report(model=outcome.author.name, **seated, **written))
            authors.append(outcome.author)
    return reports, authors


def _challenge(
    session: Session, readings: list[tuple[Seat, list[int]]], reports: list[Report], authors: list[Model]
) -> tuple[list[Review], list[Model]]:
    asks = []
    for seat, indices in readings:
        read = session.shuffled([reports[index] for index in indices], seat)
        task = prompts.render("review/reviewer", reports=read, skeptic=seat.role == "global_skeptic")
        asks.append(
            Ask(
                session.outsider(seat, [authors[index] for index in indices]),
                task,
                contracts.challenge_form(),
            )
        )
    reviews, challengers = [], []
    for (seat, indices), outcome in zip(readings, session.ask_many(CHALLENGE, asks), strict=True):
        if outcome.value:
            written = outcome.value.model_dump()
            reviews.append(
                Review(role=seat.role, seat=seat.label, model=outcome.author.name, reviewed=indices, **written)
            )
            challengers.append(outcome.author)
    return reviews, challengers


def _judge(
    session: Session,
    seat: Seat,
    reports: list[Report],
    reviews: list[Review],
    conclusions: list[Count],
    *,
    has_wrong_sum: bool,
) -> SeatResult[contracts.Ruled]:
    task = prompts.render(
        "review/judge",
        reports=session.shuffled(reports, seat),
        reviews=session.shuffled(reviews, seat, "reviews"),
    )
    blockers = distinct_blockers(reviews)
    challenges = [each for review in reviews for each in review.oppositions + review.blockers]
    own_risks = [risk for report in reports for risk in report.risks]
    form = contracts.judgment_form(
        [count.position for count in conclusions], challenges or own_risks, blockers, has_wrong_sum=has_wrong_sum
    )
    return session.ask(JUDGMENT, Ask(seat, task, form))


def _judgment(
    judged: SeatResult[contracts.Ruled], reports: list[Report], reviews: list[Review], conclusions: list[Count]
) -> Judgment | None:
    if (ruled := judged.value) is None:
        return None
    return Judgment(
        model=judged.author.name,
        rulings=[
            RuledConclusion(
                conclusion=count.position,
                reports=[index for index, report in enumerate(reports) if report.letter in count.holders],
                **ruling.model_dump(),
            )
            for count, ruling in zip(conclusions, ruled.rulings, strict=True)
        ],
        blocker_answers=[
            AnsweredBlocker(blocker=blocker, answer=each.answer)
            for blocker, each in zip(distinct_blockers(reviews), ruled.blocker_answers, strict=True)
        ],
        plan=[
            PlanStep(parent=None if branch == "start" else 0, branch=branch, **step.model_dump())
            for branch, step in zip(contracts.PLAN_BRANCHES, ruled.plan, strict=True)
        ],
        **ruled.model_dump(exclude={"rulings", "blocker_answers", "plan"}),
    )
