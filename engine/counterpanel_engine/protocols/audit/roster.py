"""Who sits in an audit, in which rounds, and what the plan should tell the user."""

from collections.abc import Sequence
from dataclasses import dataclass

from counterpanel_engine import text
from counterpanel_engine.domain.protocol import Round
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.answer_shape import gives_figures
from counterpanel_engine.protocols.audit.drafts import answer_in, lacks_its_number, users_draft
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.audit.triage import Triage
from counterpanel_engine.rounds.seating import ASSESSOR, RESOLVER, Seat, SeatAssigner, failure_list_label
from counterpanel_engine.sandbox.functions import CannotRun, Code
from counterpanel_engine.sandbox.source import tested_class
from counterpanel_engine.text import cues
from counterpanel_models.errors import Advice, Remedy
from counterpanel_models.port import BYTES_A_TOKEN, Model

WRITE, SOLVE, LIST, ASSESS = "Write the code", "Solve in isolation", "List failures blind", "Assess the proposal"
_LONGEST_ASSENT = 6


@dataclass(frozen=True)
class Roster:
    """Each list is empty where the route has no such seat."""

    drafter: list[Seat]
    resolver: list[Seat]
    probers: list[Seat]
    assessor: list[Seat]


def needs_models(request: AuditRequest, triaged: Triage) -> bool:
    return triaged.route != "skip" and (request.draft is None or _has_checks(request, triaged))


def seat_roster(request: AuditRequest, triaged: Triage, models: Sequence[Model]) -> Roster:
    assigner = SeatAssigner(models)
    drafter = [assigner.seat("drafter")] if request.draft is None and triaged.route != "skip" else []
    if not _has_checks(request, triaged):
        return Roster(drafter, [], [], [])
    numbers = ["", *(f" {number}" for number in range(2, request.checks))]
    if triaged.route == "design":
        first = assigner.seat("resolver", failure_list_label(1))
        others = [assigner.seat("prober", failure_list_label(number + 1)) for number in range(1, request.checks)]
        return Roster(drafter, [first], others, [assigner.seat("reviewer", ASSESSOR)])
    resolver = assigner.seat("resolver", RESOLVER)
    if triaged.route == "measure" and not has_material(request):
        return Roster(drafter, [resolver], [], [])
    return Roster(drafter, [resolver], [assigner.seat("prober", f"Prober{number}") for number in numbers], [])


def has_material(request: AuditRequest) -> bool:
    return bool(request.attachments) or gives_figures(request.problem)


def rounds(request: AuditRequest, triaged: Triage, models: Sequence[Model]) -> list[Round]:
    roster = seat_roster(request, triaged, models)
    checks, solution = roster.resolver + roster.probers, contracts.solution_form(triaged.answer_shape).group.tokens
    if triaged.route == "design":
        modes = contracts.modes_form().group.tokens
        proposal = (
            len(request.draft.encode()) // BYTES_A_TOKEN if request.draft else contracts.proposal_form().group.tokens
        )
        assessment = contracts.assessment_form(["x" * 20] * contracts.MODES_IN_A_LIST * len(checks), ["x" * 100])
        planned = [
            Round(LIST, roster.drafter + checks, 0, modes, blind=True),
            Round(ASSESS, roster.assessor, proposal + modes * len(checks), assessment.group.tokens),
        ]
    elif writes_code_first(triaged):
        planned = [Round(WRITE, roster.drafter, 0, solution, blind=True), Round(SOLVE, checks, 0, solution, blind=True)]
    else:
        planned = [Round(SOLVE, roster.drafter + checks, 0, solution, blind=True)]
    return [each for each in planned if each.seats]


def writes_code_first(triaged: Triage) -> bool:
    """The checks need the function's name, and tests may make them needless."""
    return triaged.answer_shape.shape == "code" and triaged.route != "design"


def notes(request: AuditRequest, triaged: Triage) -> list[Advice]:
    told: list[str | Advice] = [f"Route: {triaged.route}. {triaged.reason}"]
    draft = users_draft(request, triaged)
    if triaged.route == "skip":
        told.append(Advice("Nothing will be checked.", Remedy.CHOOSE_FULL_ROUTE))
    elif triaged.route == "design":
        told.append("This is the weakest mode: nothing is run. Only the assessor reads the proposal.")
    elif draft and triaged.answer_shape.shape == "code":
        told.append(_code_note(draft.answer, request))
    elif draft and answer_in(draft.working, triaged.answer_shape):
        told.append(f"The draft's answer is read as {draft.answer}.")
    elif draft and lacks_its_number(request, triaged):
        told.append(Advice("The draft has no single final number, so it cannot be confirmed.", Remedy.END_WITH_ANSWER))
    elif draft:
        told.append("The draft has no short final answer to compare. End it with a line that starts 'Answer:'.")
    if triaged.route == "measure" and not has_material(request):
        told.append("There is nothing to measure, so the answer stays unverified. Attach a source to check it.")
    if request.messages:
        told.append(f"The seats get your {len(request.messages)} messages word for word, and no reply to them.")
    if assent := next(filter(_is_bare_assent, request.messages[1:]), None):
        told.append(Advice(f"They will not see what “{text.one_line(assent)}” answers.", Remedy.STATE_CONSTRAINT))
    return [Advice(each) if isinstance(each, str) else each for each in told]


def _has_checks(request: AuditRequest, triaged: Triage) -> bool:
    if triaged.route in ("skip", "tests"):
        return False
    if (ran := triaged.draft_run) is None:
        return True
    return not ran.failures and (ran.obstacle is None or bool(ran.runaway) or triaged.route == "design")


def _code_note(source: str, request: AuditRequest) -> str:
    try:
        name = Code(source, request.naming_the_function, request.script).function.name
    except CannotRun as why:
        return f"The sandbox cannot run the draft ({why}), so it stays unverified."
    if tested_class(source, request.script):
        return f"The class that is checked is {name}."
    has_others = source.count("def ") > 1
    return (
        f"The function that is checked is {name}."
        + " To check another, write it as name() in the problem." * has_others
    )


def _is_bare_assent(message: str) -> bool:
    is_short = text.length_in_words(message) <= _LONGEST_ASSENT and not gives_figures(message)
    return is_short and bool(cues.found("yes", message) or cues.found("no", message) or len(text.words(message)) < 3)
