"""Names the specialists, whom the user may change."""

from collections.abc import Sequence

from counterpanel_engine.domain.protocol import EditSpecialists
from counterpanel_engine.protocols.review import contracts
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.events import Hired
from counterpanel_engine.rounds.seating import Seat, Specialist
from counterpanel_engine.rounds.session import Ask, Session
from counterpanel_models.errors import InputError
from counterpanel_resources import load

HIRE = "Hire"


def hire(session: Session, seat: Seat, count: int, edit: EditSpecialists | None) -> list[Specialist]:
    if session.replay.hired:
        edit = _keeping(session.replay.hired, edit)
    task = prompts.render("review/coordinator", count=count)
    hiring = session.ask(HIRE, Ask(seat, task, contracts.hiring_form(count), terse=True)).value
    if hiring:
        specialists = [Specialist(**each.model_dump()) for each in hiring.specialists]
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


def _keeping(earlier: Hired, edit: EditSpecialists | None) -> EditSpecialists:
    """For a resumed run: the user is asked again only if other specialists are proposed, and they had edited none."""
    kept = [Specialist(name=name, focus=focus) for name, focus in earlier.specialists]

    def choose(proposed: list[Specialist]) -> Sequence[Specialist]:
        if earlier.edited or proposed == kept:
            return kept
        return edit(proposed) if edit else proposed

    return choose
