"""Hire, report blind, challenge, judge, gate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from counterpanel_engine import positions, prompts
from counterpanel_engine.events import Hired
from counterpanel_engine.figures.check import check_figures, wrong_sums
from counterpanel_engine.hearing import Ask, Hearing, Outcome
from counterpanel_engine.material.sources import Material
from counterpanel_engine.positions import Count, Positions
from counterpanel_engine.protocols.base import Ending, Round
from counterpanel_engine.protocols.review import contracts
from counterpanel_engine.protocols.review.gate import apply_gate, distinct_blockers
from counterpanel_engine.protocols.review.result import (
    AnsweredBlocker,
    Judgment,
    PlanStep,
    Report,
    Review,
    ReviewResult,
    RuledConclusion,
    Specialist,
)
from counterpanel_engine.protocols.review.rotation import FEWEST_FOR_SKEPTIC, FEWEST_TO_CHALLENGE, rotation
from counterpanel_engine.requests import ReviewRequest
from counterpanel_engine.seating import Seat, Usher, letter, specialist_label
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model
from counterpanel_resources import load

HIRE, REPORTS, CHALLENGE, JUDGMENT = "Hire", "Blind reports", "Challenge", "Judgment"
EditSpecialists = Callable[[list[Specialist]], Sequence[Specialist]]


@dataclass(frozen=True)
class _Bench:
    coordinator: Seat
    specialists: list[Seat]
    reviewers: list[Seat]
    skeptic: list[Seat]
    """Empty when there are too few specialists for one."""
    judge: Seat


def _bench(request: ReviewRequest, models: Sequence[Model]) -> _Bench:
    usher, count = Usher(models), request.specialists
    return _Bench(
        usher.seat("coordinator"),
        [usher.seat("specialist", specialist_label(letter(index))) for index in range(count)],
        [usher.seat("reviewer", f"Reviewer {index + 1}") for index in range(len(rotation(count)))],
        [usher.seat("global_skeptic")] if count >= FEWEST_FOR_SKEPTIC else [],
        usher.seat("judge"),
    )


def rounds(request: ReviewRequest, models: Sequence[Model]) -> list[Round]:
    bench, count = _bench(request, models), request.specialists
    challengers = bench.reviewers + bench.skeptic
    report, review = (
        contracts.report_form(request.options).group.tokens,
        contracts.challenge_form().group.tokens,
    )
    sentence = "x" * 100
    judgment = contracts.judgment_form(
        request.options[:count] or [sentence] * count, [sentence], [sentence] * len(challengers)
    )
    planned = [
        Round(HIRE, [bench.coordinator], 0, contracts.hiring_form(count).group.tokens),
        Round(REPORTS, bench.specialists, 0, report, blind=True),
        Round(CHALLENGE, challengers, count * report, review),
        Round(JUDGMENT, [bench.judge], count * report + len(challengers) * review, judgment.group.tokens),
    ]
    return [each for each in planned if each.seats]


def run(request: ReviewRequest, hearing: Hearing, edit: EditSpecialists | None = None) -> Ending[ReviewResult]:
    bench = _bench(request, hearing.models)
    for wrong in (miscounted := wrong_sums(request.question)):
        hearing.warn("wrong-sum", f"A sum in your question does not work out: {wrong}. Every seat was told.")
    specialists = _hire(hearing, bench.coordinator, request.specialists, edit)
    reports, authors = _report_blind(hearing, bench.specialists, specialists, request.options)
    if not reports:
        return Ending(None, failure="No specialist gave a usable report.")
    material = Material("\n".join([request.question, *request.options]), request.attachments)
    _mark_figures(reports, material)
    blind_tally = positions.tally({report.letter: report.conclusion for report in reports})
    readings = list(zip(bench.reviewers, rotation(len(reports)), strict=False))
    if len(reports) >= FEWEST_FOR_SKEPTIC:
        readings += [(seat, list(range(len(reports)))) for seat in bench.skeptic]
    unchallenged = len(reports) < FEWEST_TO_CHALLENGE
    if unchallenged:
        hearing.warn("unchallenged", "With fewer than three reports there is no challenge, so nobody tested them.")
    reviews, challengers = _challenge(hearing, readings, reports, authors)
    _mark_figures(reviews, material)
    judge = hearing.outsider(bench.judge, authors + challengers)
    judged = _judge(hearing, judge, reports, reviews, blind_tally, has_wrong_sum=bool(miscounted))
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


def keeping(earlier: Hired, edit: EditSpecialists | None) -> EditSpecialists:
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


def _hire(hearing: Hearing, seat: Seat, count: int, edit: EditSpecialists | None) -> list[Specialist]:
    task = prompts.render("review/coordinator", count=count)
    hiring = hearing.ask(HIRE, Ask(seat, task, contracts.hiring_form(count))).value
    if hiring:
        specialists = [Specialist(**hire.model_dump()) for hire in hiring.specialists]
    else:
        hearing.warn("general-specialists", "No specialists were named for this question, so general ones sat.")
        specialists = [Specialist(**each) for each in load("specialists")["specialist"][:count]]
    proposed = [(each.name, each.focus) for each in specialists]
    if edit:
        specialists = list(edit(specialists))
        if len(specialists) != count or not all(each.name.strip() for each in specialists):
            raise InputError(f"The plan has {count} specialists. Give that many, each with a name.")
    hired = [(each.name, each.focus) for each in specialists]
    hearing.listener(Hired(specialists=hired, edited=hired != proposed))
    return specialists


def _report_blind(
    hearing: Hearing, seats: list[Seat], specialists: list[Specialist], options: Sequence[str]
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
    for index, outcome in enumerate(hearing.ask_many(REPORTS, asks)):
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
    hearing: Hearing, readings: list[tuple[Seat, list[int]]], reports: list[Report], authors: list[Model]
) -> tuple[list[Review], list[Model]]:
    asks = []
    for seat, indices in readings:
        read = hearing.shuffled([reports[index] for index in indices], seat)
        task = prompts.render("review/reviewer", reports=read, skeptic=seat.role == "global_skeptic")
        asks.append(
            Ask(
                hearing.outsider(seat, [authors[index] for index in indices]),
                task,
                contracts.challenge_form(),
            )
        )
    reviews, challengers = [], []
    for (seat, indices), outcome in zip(readings, hearing.ask_many(CHALLENGE, asks), strict=True):
        if outcome.value:
            written = outcome.value.model_dump()
            reviews.append(
                Review(role=seat.role, seat=seat.label, model=outcome.author.name, reviewed=indices, **written)
            )
            challengers.append(outcome.author)
    return reviews, challengers


def _judge(
    hearing: Hearing,
    seat: Seat,
    reports: list[Report],
    reviews: list[Review],
    conclusions: list[Count],
    *,
    has_wrong_sum: bool,
) -> Outcome[contracts.Ruled]:
    task = prompts.render(
        "review/judge",
        reports=hearing.shuffled(reports, seat),
        reviews=hearing.shuffled(reviews, seat, "reviews"),
    )
    blockers = distinct_blockers(reviews)
    challenges = [each for review in reviews for each in review.oppositions + review.blockers]
    own_risks = [risk for report in reports for risk in report.risks]
    form = contracts.judgment_form(
        [count.position for count in conclusions], challenges or own_risks, blockers, has_wrong_sum=has_wrong_sum
    )
    return hearing.ask(JUDGMENT, Ask(seat, task, form))


def _judgment(
    judged: Outcome[contracts.Ruled], reports: list[Report], reviews: list[Review], conclusions: list[Count]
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
