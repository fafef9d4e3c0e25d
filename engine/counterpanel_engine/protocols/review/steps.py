"""After the opening: hire, report blind, challenge, judge, gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from counterpanel_engine import text
from counterpanel_engine.domain.protocol import EditSpecialists, Ending, Round, User
from counterpanel_engine.figures.check import check_figures
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.check.steps import Agenda
from counterpanel_engine.protocols.review import contracts, opening
from counterpanel_engine.protocols.review.facts import Facts, check_is_about
from counterpanel_engine.protocols.review.forecasts import with_forecasts
from counterpanel_engine.protocols.review.gate import apply_gate, distinct_blockers
from counterpanel_engine.protocols.review.judging import MOST_POINTS, PLAN_BRANCHES, Docket, Ruled
from counterpanel_engine.protocols.review.opening import Opened
from counterpanel_engine.protocols.review.opinions import Advisers, Heard
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.protocols.review.result import (
    AnsweredBlocker,
    Judgment,
    Opinion,
    PlanStep,
    Point,
    Report,
    Review,
    ReviewResult,
    RuledConclusion,
)
from counterpanel_engine.protocols.review.roster import (
    FEWEST_FOR_SKEPTIC,
    FEWEST_TO_CHALLENGE,
    Roster,
    rotation,
    seat_roster,
)
from counterpanel_engine.rounds import effort, positions, prompts
from counterpanel_engine.rounds.confidence import capped
from counterpanel_engine.rounds.events import Hired
from counterpanel_engine.rounds.positions import Count, Positions
from counterpanel_engine.rounds.seating import Seat, Specialist, is_able, is_tiny, letter
from counterpanel_engine.rounds.session import Ask, SeatResult, Session
from counterpanel_engine.text.phrases import Phrases
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model
from counterpanel_resources import load

HIRE, REPORTS, CHALLENGE, JUDGMENT = "Hire", "Blind reports", "Challenge", "Judgment"
_MOST_FACTS_A_REVIEWER = 2


def material_of(request: ReviewRequest) -> Material:
    return Material("\n".join([request.question, *request.options]), request.attachments)


def facts_of(request: ReviewRequest) -> Facts:
    return Facts.of(Material(request.question, request.attachments))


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


def run(request: ReviewRequest, agenda: Agenda, session: Session, user: User) -> Ending[ReviewResult]:
    roster, facts = seat_roster(request, session.models), facts_of(request)
    opened = opening.run(request, agenda, facts, session, user)
    session, checked, case = opened.session, opened.checked, _Case(opened, facts, material_of(request))
    if not _debates(request, roster):
        return case.undebated(Advisers.of(agenda).heard(roster.judge, session))
    specialists = _hire(session, roster.coordinator, request.specialists, user.edit_specialists)
    reports, authors = case.report_blind(roster.specialists, specialists)
    if not reports:
        return Ending(None, failure="No specialist gave a usable report.")
    blind_tally = positions.tally({report.letter: report.conclusion for report in reports})
    readings = list(zip(roster.reviewers, rotation(len(reports)), strict=False))
    if len(reports) >= FEWEST_FOR_SKEPTIC:
        readings += [(seat, list(range(len(reports)))) for seat in roster.skeptic]
    unchallenged = len(reports) < FEWEST_TO_CHALLENGE
    if unchallenged:
        session.warn("unchallenged", "With fewer than three reports there is no challenge, so nobody tested them.")
    reviews, challengers, has_read = case.challenge(readings, reports, authors)
    judge = session.outsider(roster.judge, authors + challengers)
    docket = replace(case.docket(reports, reviews, blind_tally), is_for_a_small_judge=not is_able(judge.model))
    # What its model has read as a reviewer comes first and in the same order, so that it need not read it again.
    read = has_read.get(judge.model, [])
    in_order = [*read, *session.shuffled([each for each in reports if each not in read], judge)]
    task = prompts.render("review/judge", reports=in_order, reviews=session.shuffled(reviews, judge, "reviews"))
    thought = effort.thought_tokens(judge.model, request.effort)
    judged = session.ask(JUDGMENT, Ask(judge, task, docket.form(), docket.check, thought=thought))
    if judgment := _judgment(judged, reports, docket):
        judgment.confidence, judgment.capped_because = capped(
            judgment.confidence,
            open_findings=len(checked.open_findings),
            is_unsure=checked.verdict == "UNSURE" and agenda.has_figures,
            tally=blind_tally,
            authors=authors,
            # After a flaw, a block is aimed at the plan, which the judge does not advise either.
            is_blocked=not checked.flaws and any(each.decision == "block" for each in reviews),
        )
        judgment.against = case.against(judgment.option, agenda.say)
        case.mark_figures([judgment])
        if not is_able(judged.author):
            # Where a small judge brings a figure of its own, it is nearly always wrong.
            invented = {each.statement for each in judgment.figures if each.unsupplied}
            judgment.points = [each for each in judgment.points if each.text not in invented]
            case.mark_figures([judgment])
    is_too_small = is_tiny(judged.author)
    heard = Advisers.of(agenda).heard(judge, session) if is_too_small else Heard()
    case.mark_figures(heard.opinions)
    gate = apply_gate(
        flaws=checked.flaws,
        is_uncosted=opened.comparison.is_uncosted,
        judge_is_too_small=is_too_small,
        planned=request.specialists,
        reports=len(reports),
        reviewers_total=len(readings),
        reviews=reviews,
        judgment=judgment,
        rejected_judgments=judged.rejected,
    )
    replies: list[Judgment | Report | Review] = [*filter(None, [judgment]), *reports, *reviews]
    checked.worksheet = with_forecasts(checked.worksheet, replies, agenda.givens)
    result = ReviewResult(
        **dict(checked),
        comparison=opened.comparison,
        unweighed=facts.unweighed(passage for each in replies for passage in each.passages),
        judge_failed=judged.attempts[-1].is_fault,
        reports=reports,
        reviews=reviews,
        judgment=judgment,
        gate=gate,
        blind_tally=blind_tally,
        unchallenged=unchallenged,
        judge_is_too_small=is_too_small,
        opinions=heard.opinions,
        small_print=heard.small_print,
    )
    return Ending(result, authors, gate.verdict)


def _keeping(earlier: Hired, edit: EditSpecialists | None) -> EditSpecialists:
    """For a resumed run: the user is asked again only if other specialists are proposed, and they had edited none."""
    kept = [Specialist(name=name, focus=focus) for name, focus in earlier.specialists]

    def choose(proposed: list[Specialist]) -> Sequence[Specialist]:
        if earlier.edited or proposed == kept:
            return kept
        return edit(proposed) if edit else proposed

    return choose


def _hire(session: Session, seat: Seat, count: int, edit: EditSpecialists | None) -> list[Specialist]:
    if session.replay.hired:
        edit = _keeping(session.replay.hired, edit)
    task = prompts.render("review/coordinator", count=count)
    hiring = session.ask(HIRE, Ask(seat, task, contracts.hiring_form(count), terse=True)).value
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


@dataclass(frozen=True)
class _Case:
    opened: Opened
    facts: Facts
    material: Material

    @property
    def flaw(self) -> str | None:
        return next((each.text for each in self.opened.checked.flaws), None)

    def undebated(self, heard: Heard) -> Ending[ReviewResult]:
        checked, comparison = self.opened.checked, self.opened.comparison
        if not heard.authors:
            return Ending(None, failure="No model gave a usable opinion.")
        self.mark_figures(heard.opinions)
        gate = apply_gate(flaws=checked.flaws, is_uncosted=comparison.is_uncosted, judge_is_too_small=True)
        result = ReviewResult(
            **dict(checked),
            comparison=comparison,
            reports=[],
            reviews=[],
            judgment=None,
            gate=gate,
            blind_tally=[],
            unchallenged=True,
            judge_is_too_small=True,
            opinions=heard.opinions,
            small_print=heard.small_print,
        )
        return Ending(result, heard.authors, gate.verdict)

    def report_blind(self, seats: list[Seat], specialists: list[Specialist]) -> tuple[list[Report], list[Model]]:
        options, methods = self.opened.frame.options, load("methods")["method"]
        form, listed = contracts.report_form(options, self.facts, self.flaw), Positions(options)
        asks = [
            Ask(
                seat, prompts.render("review/specialist", specialist=who, method=how, options=options), form, terse=True
            )
            for seat, who, how in zip(seats, specialists, methods, strict=False)
        ]
        reports, authors = [], []
        for index, outcome in enumerate(self.opened.session.ask_many(REPORTS, asks)):
            if said := outcome.value:
                seated = {"letter": letter(index), "specialist": specialists[index], "method": methods[index]["name"]}
                written = said.flattened("arguments", "risks") | {"conclusion": listed.place(said.conclusion)}
                reports.append(Report(model=outcome.author.name, **seated, **written))
                authors.append(outcome.author)
        self.mark_figures(reports)
        return reports, authors

    def challenge(
        self, readings: list[tuple[Seat, list[int]]], reports: list[Report], authors: list[Model]
    ) -> tuple[list[Review], list[Model], dict[Model, list[Report]]]:
        """The reviews, their authors, and the reports that each model read as a reviewer, in its order."""
        session, leaning = self.opened.session, self.opened.frame.leaning
        unweighed = self.facts.unweighed(passage for each in reports for passage in each.passages)
        asks, aims, given, has_read = [], [], [], {}
        for number, (seat, indices) in enumerate(readings):
            reader = session.outsider(seat, [authors[index] for index in indices])
            read = session.shuffled([reports[index] for index in indices], seat)
            if seat.role == "reviewer":
                has_read[reader.model] = read
            leant = [leaning] if leaning and not number else []
            aims.append(contracts.aimed_at([*leant, *(reports[index].conclusion for index in indices)]))
            given.append(unweighed[number :: len(readings)][:_MOST_FACTS_A_REVIEWER])
            task = prompts.render("review/reviewer", reports=read, skeptic=seat.role == "global_skeptic", leaning=leant)
            case = "\n".join([*self.facts.quote.passages, *(each for report in read for each in report.statements)])
            form = contracts.challenge_form(aims[-1], given[-1], self.facts)
            asks.append(Ask(reader, task, form, partial(_is_about, case), terse=True))
        reviews, challengers = [], []
        outcomes = session.ask_many(CHALLENGE, asks)
        for (seat, indices), targets, its_facts, outcome in zip(readings, aims, given, outcomes, strict=True):
            if said := outcome.value:
                written = said.flattened("oppositions") | {"targets": targets}
                written["passages"] = [*written["passages"], *its_facts]
                seated = {"role": seat.role, "seat": seat.label, "model": outcome.author.name, "reviewed": indices}
                reviews.append(Review(**seated, **written))
                challengers.append(outcome.author)
        self.mark_figures(reviews)
        return reviews, challengers, has_read

    def docket(self, reports: list[Report], reviews: list[Review], tally: list[Count]) -> Docket:
        frame, checked = self.opened.frame, self.opened.checked
        broken = [each.text for each in checked.flaws if each.kind in ("broken_limit", "contradiction")]
        failing = {each.name for each in self.opened.comparison.options if each.missed}
        failing |= {frame.leaning} if broken and frame.leaning else set()

        def challenges_to(conclusion: str) -> list[str]:
            if broken and conclusion == frame.leaning:
                return broken[:1]
            aimed = [
                said for r in reviews for said, at in zip(r.oppositions, r.targets, strict=True) if at == conclusion
            ]
            return aimed or [risk for report in reports if report.conclusion == conclusion for risk in report.risks]

        challenges = {count.position: challenges_to(count.position) for count in tally}
        blockers, is_uncosted = distinct_blockers(reviews), self.opened.comparison.is_uncosted
        return Docket(challenges, self.facts, frame.options, blockers, self.flaw, failing, is_uncosted)

    def against(self, advised: str | None, say: Phrases) -> list[str]:
        """What the options' table says against the advice, which no judge may pass over."""
        comparison = self.opened.comparison
        if not (own := next((each for each in comparison.options if each.name == advised), None)):
            return []
        told = [say("misses_a_need", need=each.text, quote=each.quote or "") for each in own.missed]
        if own.settled and (best := comparison.ranked[0]).total != own.total:
            unless = [say("but_misses", need=each.text) for each in best.missed[:1]]
            sides = {"option": best.name, "theirs": best.shown, "ours": own.shown}
            told.append(" ".join([say(f"other_{comparison.measure}", **sides), *unless]))
        return told

    def mark_figures(self, replies: Sequence[Report | Review | Judgment | Opinion]) -> None:
        checked, comparison = self.opened.checked, self.opened.comparison
        tested = [f"{each.text} {each.working or ''}" for each in (*checked.flaws, *checked.passed)]
        for reply in replies:
            reply.figures = check_figures(reply.statements, self.material, " ; ".join([*tested, *comparison.figures]))


def _is_about(case: str, said: contracts.Challenge) -> None:
    check_is_about(case, [*(each.point for each in said.oppositions), *said.overestimated, *said.underestimated])


def _judgment(judged: SeatResult[Ruled], reports: list[Report], docket: Docket) -> Judgment | None:
    if (ruled := judged.value) is None:
        return None
    option = ruled.option if text.ends_sentence(ruled.option) else f"{ruled.option}."
    return Judgment(
        model=judged.author.name,
        points=[Point(text=each.point, quote=each.passage) for each in ruled.points[:MOST_POINTS]],
        rulings=[
            RuledConclusion(
                conclusion=conclusion,
                reports=[index for index, report in enumerate(reports) if report.conclusion == conclusion],
                **ruling.model_dump(),
            )
            for conclusion, ruling in zip(docket.challenges, ruled.rulings, strict=True)
        ],
        blocker_answers=[
            AnsweredBlocker(blocker=blocker, answer=each.answer)
            for blocker, each in zip(docket.blockers, ruled.blocker_answers, strict=True)
        ],
        plan=[
            PlanStep(parent=None if branch == "start" else 0, branch=branch, **step.model_dump())
            for branch, step in zip(PLAN_BRANCHES, ruled.plan, strict=True)
        ],
        recommendation=f"{option} {ruled.recommendation}",
        verdict="HOLD" if docket.holds(ruled.option) else ruled.verdict,
        **ruled.model_dump(exclude={"points", "rulings", "blocker_answers", "plan", "recommendation", "verdict"}),
    )
