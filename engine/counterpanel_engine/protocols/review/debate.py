"""The specialists report blind, reviewers challenge them, and the judge rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from counterpanel_engine import text
from counterpanel_engine.figures.check import check_figures
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.check.steps import Agenda
from counterpanel_engine.protocols.review import contracts
from counterpanel_engine.protocols.review.comparison import gaps
from counterpanel_engine.protocols.review.facts import Facts, check_is_about
from counterpanel_engine.protocols.review.judging import MOST_POINTS, PLAN_BRANCHES, Docket, Ruled
from counterpanel_engine.protocols.review.opening import Opened
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.protocols.review.result import (
    AnsweredBlocker,
    Judgment,
    Opinion,
    PlanStep,
    Point,
    Report,
    Review,
    RuledConclusion,
)
from counterpanel_engine.protocols.review.roster import (
    FEWEST_FOR_SKEPTIC,
    FEWEST_TO_CHALLENGE,
    Roster,
    rotation,
)
from counterpanel_engine.rounds import effort, positions, prompts
from counterpanel_engine.rounds.confidence import capped
from counterpanel_engine.rounds.positions import Count, Positions
from counterpanel_engine.rounds.seating import Seat, Specialist, is_able, letter
from counterpanel_engine.rounds.session import Ask, SeatResult
from counterpanel_engine.text.phrases import Phrases
from counterpanel_models.port import Model
from counterpanel_resources import load

REPORTS, CHALLENGE, JUDGMENT = "Blind reports", "Challenge", "Judgment"
_MOST_FACTS_A_REVIEWER = 2


@dataclass(frozen=True)
class Debate:
    """As far as it got. With no specialist planned, none was held."""

    planned: int = 0
    reports: list[Report] = field(default_factory=list)
    authors: list[Model] = field(default_factory=list)
    tally: list[Count] = field(default_factory=list)
    reviewers: int = 0
    reviews: list[Review] = field(default_factory=list)
    judged: SeatResult[Ruled] | None = None
    judgment: Judgment | None = None

    @property
    def blockers(self) -> list[str]:
        return _blockers_in(self.reviews)


@dataclass(frozen=True)
class Case:
    opened: Opened
    facts: Facts
    material: Material

    @property
    def flaw(self) -> str | None:
        return next((each.text for each in self.opened.checked.flaws), None)

    def debate(self, request: ReviewRequest, roster: Roster, specialists: list[Specialist], agenda: Agenda) -> Debate:
        session = self.opened.session
        reports, authors = self._report_blind(roster.specialists, specialists)
        if not reports:
            return Debate(request.specialists)
        tally = positions.tally({report.letter: report.conclusion for report in reports})
        readings = list(zip(roster.reviewers, rotation(len(reports)), strict=False))
        if len(reports) >= FEWEST_FOR_SKEPTIC:
            readings += [(seat, list(range(len(reports)))) for seat in roster.skeptic]
        if len(reports) < FEWEST_TO_CHALLENGE:
            session.warn("unchallenged", "With fewer than three reports there is no challenge, so nobody tested them.")
        reviews, challengers, has_read = self._challenge(readings, reports, authors)
        judge = session.outsider(roster.judge, authors + challengers)
        docket = replace(self._docket(reports, reviews, tally), is_for_a_small_judge=not is_able(judge.model))
        # What its model has read as a reviewer comes first and in the same order, so that it need not read it again.
        read = has_read.get(judge.model, [])
        in_order = [*read, *session.shuffled([each for each in reports if each not in read], judge)]
        task = prompts.render("review/judge", reports=in_order, reviews=session.shuffled(reviews, judge, "reviews"))
        thought = effort.thought_tokens(judge.model, request.effort)
        judged = session.ask(JUDGMENT, Ask(judge, task, docket.form(), docket.check, thought=thought))
        judgment = _judgment(judged, reports, docket)
        debate = Debate(request.specialists, reports, authors, tally, len(readings), reviews, judged, judgment)
        if judgment:
            self._hold_to_the_record(judgment, debate, agenda)
        return debate

    def _hold_to_the_record(self, judgment: Judgment, debate: Debate, agenda: Agenda) -> None:
        checked = self.opened.checked
        judgment.confidence, judgment.capped_because = capped(
            judgment.confidence,
            open_findings=len(checked.open_findings),
            is_unsure=checked.verdict == "UNSURE" and agenda.has_figures,
            tally=debate.tally,
            authors=debate.authors,
            # After a flaw, a block is aimed at the plan, which the judge does not advise either.
            is_blocked=not checked.flaws and any(each.decision == "block" for each in debate.reviews),
        )
        judgment.against = self._against(judgment.option, agenda.say)
        self.mark_figures([judgment])
        if debate.judged and not is_able(debate.judged.author):
            # Where a small judge brings a figure of its own, it is nearly always wrong.
            invented = {each.statement for each in judgment.figures if each.unsupplied}
            judgment.points = [each for each in judgment.points if each.text not in invented]
            self.mark_figures([judgment])

    def _report_blind(self, seats: list[Seat], specialists: list[Specialist]) -> tuple[list[Report], list[Model]]:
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

    def _challenge(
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

    def _docket(self, reports: list[Report], reviews: list[Review], tally: list[Count]) -> Docket:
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
        blockers, is_uncosted = _blockers_in(reviews), self.opened.comparison.is_uncosted
        return Docket(challenges, self.facts, frame.options, blockers, self.flaw, failing, is_uncosted)

    def _against(self, advised: str | None, say: Phrases) -> list[str]:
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
        worked_out = " ; ".join([*tested, *comparison.figures, *gaps(comparison, checked.worksheet)])
        for reply in replies:
            reply.figures = check_figures(reply.statements, self.material, worked_out)


def _blockers_in(reviews: Sequence[Review]) -> list[str]:
    return list(dict.fromkeys(blocker for review in reviews for blocker in review.blockers))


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
