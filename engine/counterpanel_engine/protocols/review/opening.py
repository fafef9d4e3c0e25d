"""All that comes before the specialists: the options, their costs, the check, the needs, and corrections."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from counterpanel_engine.domain.protocol import Round, User
from counterpanel_engine.protocols import options as listing
from counterpanel_engine.protocols.check import steps as check
from counterpanel_engine.protocols.check.cases import UNDECIDED
from counterpanel_engine.protocols.check.result import CheckResult, Finding
from counterpanel_engine.protocols.check.steps import Agenda
from counterpanel_engine.protocols.review import costing, framing, needs, report_options
from counterpanel_engine.protocols.review.comparison import compared
from counterpanel_engine.protocols.review.facts import Facts
from counterpanel_engine.protocols.review.framing import Frame
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.protocols.review.result import Comparison
from counterpanel_engine.quantities.currencies import currency_of
from counterpanel_engine.rounds import effort, prompts
from counterpanel_engine.rounds.events import Corrected, Found
from counterpanel_engine.rounds.seating import Seat, is_able
from counterpanel_engine.rounds.session import Session
from counterpanel_engine.worksheet.results import unused
from counterpanel_engine.worksheet.structure import joined
from counterpanel_engine.worksheet.types import Worksheet
from counterpanel_models.errors import Cancelled
from counterpanel_models.port import BYTES_A_TOKEN, Model

TOLD_TOKENS = 250
"""Room for the options' table in a later prompt."""
_USUAL_OPTIONS = 3
_FEWEST_AMOUNTS = 3
"""Of money, with which two options might be costed."""


@dataclass(frozen=True)
class Opened:
    frame: Frame
    checked: CheckResult
    comparison: Comparison
    session: Session
    """In which every prompt goes on from the brief to all this."""


def has_money(agenda: Agenda) -> bool:
    return bool(agenda.givens.grids) or sum(bool(currency_of(e.unit)) for e in agenda.givens.amounts) >= _FEWEST_AMOUNTS


def rounds(request: ReviewRequest, agenda: Agenda, facts: Facts, models: Sequence[Model]) -> list[Round]:
    """Options are taken to be costed if there is money, and to be held against a need if there are files."""
    is_costed = has_money(agenda) and request.worksheet is None
    framed = framing.form(request.options, facts, has_money=is_costed).group.tokens
    planned = [Round(listing.OPTIONS, [listing.seat(models)], 0, framed // 2, thinks=False)]
    count, readers = len(request.options) or _USUAL_OPTIONS, [model for model, _ in costing.costers(agenda, models)[:2]]
    # A second small model is seldom asked. A remote one is planned anyway, so that the user sees what may be sent.
    likely = [*readers[:1], *(each for each in readers[1:] if is_able(each) or not each.is_local)]
    for look, model in zip(costing.COSTINGS, likely if is_costed else (), strict=False):
        seats = [Seat("checker", costing.label(number + 1), model) for number in range(count)]
        # A local model reads the material once for all the options.
        reads = len(agenda.cases(models).parts[0].task()) // BYTES_A_TOKEN // (count if model.is_local else 1)
        thought, lesson = effort.thought_tokens(model, request.effort), costing.lesson().tokens
        writes = costing.TOKENS // 2
        planned.append(Round(look, seats, reads, writes, reads_brief=False, thought=thought, lesson=lesson))
    planned += agenda.rounds(models)
    weighed = needs.form(["x" * 30] * count, ["x" * 30], facts).group.tokens
    for look, model in zip(needs.NEEDS, likely if request.attachments and readers[1:] else (), strict=False):
        planned.append(Round(look, [Seat("checker", needs.SEAT, model)], 0, weighed, thinks=False))
    return planned


def run(request: ReviewRequest, agenda: Agenda, facts: Facts, session: Session, user: User) -> Opened:
    check.announce(session, agenda.by_code.findings)
    paused_for = [each for each in agenda.by_code.flaws if each.text not in request.dismissed]
    _pause(paused_for, session, user)
    own, direct = request.worksheet, session.without_thought()
    given = list(request.options) or [each.name for each in (own.options if own else ())]
    frame = framing.frame(given, facts, direct, user, has_money=has_money(agenda))
    costings = costing.cost(frame, agenda, session, partial(_show, frame, agenda, session)) if own is None else []
    settled, rivals = costing.settled(costings, agenda.givens), costing.rivals(costings)
    sheets, is_costed = [each.sheet for each in costings if each.readings], bool(costings and frame.period)
    checked = check.run(agenda, session, announces_all=False, scope=frame.leaning or UNDECIDED).result
    if is_costed:
        sheet = joined([checked.worksheet, *sheets])
        checked.worksheet = sheet.model_copy(update={"period": frame.period, "unused": unused(sheet, agenda.givens)})
        checked.other_readings += [s for e in costings if not e.agreed for _, s in e.readings if s is not e.sheet]
    direct = direct if request.options else listing.telling(direct, frame.options)
    requirements = needs.requirements(frame, facts, agenda, direct)
    if corrected := _corrected(checked, session, user) if own is None else None:
        own = corrected
        confirmed = request.model_copy(update={"worksheet": own})
        checked = check.run(replace(agenda, request=confirmed, known_clauses=checked.clauses), session).result
    comparison = compared(frame, checked.worksheet, frame.options if own else settled, requirements, rivals, agenda.say)
    for wrong in (each for each in checked.flaws if each.is_a_written_sum):
        session.warn("wrong-sum", wrong.text)
    needed = [each for each in checked.open_findings if each.kind == "missing_fact"]
    _pause([each for each in [*checked.flaws, *needed] if each not in paused_for and own is None], session, user)
    told = check.telling(direct, checked).told(prompts.render("review/table", comparison=comparison))
    return Opened(frame, checked, comparison, told)


def _show(frame: Frame, agenda: Agenda, session: Session, costings: list[costing.Costing]) -> None:
    costs = joined(each.sheet for each in costings if each.readings).model_copy(update={"period": frame.period})
    settled, rivals = costing.settled(costings, agenda.givens), costing.rivals(costings)
    session.listener(report_options.so_far(compared(frame, costs, settled, {}, rivals, agenda.say)))


def _corrected(checked: CheckResult, session: Session, user: User) -> Worksheet | None:
    if earlier := next((each.worksheet for each in session.replay.corrections if each.worksheet), None):
        return earlier
    if not (user.correct_worksheet and checked.worksheet.lines) or session.replay.hired:
        return None
    if own := user.correct_worksheet(checked.worksheet, checked.other_readings):
        session.listener(Corrected(worksheet=own))
    return own


def _pause(findings: Sequence[Finding], session: Session, user: User) -> None:
    """A resumed run that has its specialists was let go on before."""
    found = [Found(each.status, each.text, each.quote) for each in findings]
    if found and user.goes_on and not session.replay.hired and not user.goes_on(found):
        raise Cancelled
