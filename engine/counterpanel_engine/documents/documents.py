"""Whole documents: a plan, a run's report, and its attempts."""

from collections.abc import Iterator, Sequence

from counterpanel_engine.documents import circumstances, follow_through
from counterpanel_engine.domain.plan import Plan
from counterpanel_engine.domain.run import Run
from counterpanel_engine.followup.report import thread
from counterpanel_engine.protocols.registry import PROTOCOLS
from counterpanel_engine.reports.blocks import Block, Blocks, columns, items, section
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.reports.page_one import MARK, Part, fitted, part
from counterpanel_engine.rounds.events import Attempt
from counterpanel_engine.text.display import counted, duration
from counterpanel_engine.whatif import report as what_if

_UNFINISHED = {
    "running": "This run is still going on.",
    "cancelled": "This run was cancelled. The replies that had arrived are kept.",
    "interrupted": "This run's process ended before it did. The replies that had arrived are kept.",
}


def plan_document(plan: Plan) -> Blocks:
    yield Block("heading", f"Plan: {PROTOCOLS[plan.kind].title.lower()}")
    if plan.suggested_because:
        yield Block("text", plan.suggested_because, "Why this")
    cost = f"{counted(plan.calls, 'call')}, about {duration(plan.minutes * 60)} on this machine."
    yield Block("text", cost if plan.calls else "No model is called.")
    for each in plan.rounds:
        yield Block("item", "; ".join(circumstances.seats_by_model(each.seats)), each.title)
    if plan.independence:
        yield Block("text", f"{plan.independence}, if every seat answers.", "Independence")
    for transfer in plan.leaves_machine:
        sent = f"what you supplied and the replies so far, about {transfer.tokens:,} tokens, to {transfer.destination}."
        yield Block("text", sent, "Leaves this machine")
    if not plan.leaves_machine:
        yield Block("text", "Nothing that you wrote leaves this machine.")
    yield from (Block("text", note) for note in plan.notes)
    yield from (Block("text", warning.text, "Warning") for warning in plan.warnings)


def title_of(run: Run) -> str:
    return f"{PROTOCOLS[run.kind].title}: {run.verdict or run.status}"


def footer_of(run: Run) -> str:
    return f"Counterpanel · {PROTOCOLS[run.kind].title} · {run.created_at[:10]} · run {run.id}"


def run_document(run: Run, room: float = 1) -> Blocks:
    """Page one, then the full record. `room` is the share of a page that page one may fill."""
    layout = PROTOCOLS[run.kind].layout(run)
    page_one, shortened_there = fitted(list(_page_one(run, layout)), room)
    yield Block("passed" if run.passed else "held", title_of(run))
    yield from page_one
    yield Block("page", "Full record")
    yield from shortened_there
    if layout:
        yield from layout.record()
    yield from what_if.record(run.what_if)
    yield from thread(run.follow_ups)
    yield from circumstances.record(run)
    if layout:
        yield from layout.closing()


def attempts_document(attempts: Sequence[Attempt]) -> Blocks:
    for each in attempts:
        yield Block("heading", f"{each.round}: {each.seat}, attempt {each.attempt}")
        standing = f"Rejected: {each.problem}." if each.problem else "Accepted."
        size = f"{each.prompt_tokens} tokens read, {each.reply_tokens} written"
        yield Block("text", f"{standing} {each.model}; {size}; {duration(each.seconds)}.")
        parts = {"System": each.system, "Prompt": each.prompt, "Thought": each.thought, "Reply": each.reply}
        for title, content in parts.items():
            if content:
                yield Block("subheading", title)
                yield Block("code", content.rstrip())


def _page_one(run: Run, layout: Layout | None) -> Iterator[Part]:
    yield part((Block("text", note) for note in filter(None, [run.error or _UNFINISHED.get(run.status)])), 4)
    is_a_set = run.settings.get("mode", "question") != "question"
    if layout:
        yield part(layout.rule(), 5, least=180)
    yield part(section("Questions" if is_a_set else "Question", [Block("text", run.question)]), 4, least=180)
    yield part(circumstances.supplied(run), 2, digest=True)
    yield _file_notes(run)
    if layout:
        yield from layout.summary()
    yield part(what_if.summary(run.what_if), 2, if_crowded=())
    yield _follow_through(run)
    yield part(section("Warnings", items("", (warning.text for warning in run.warnings))), 1.5)
    who = [*circumstances.who_sat(run), *(layout.seats() if layout else ())]
    if layout and layout.says_who_sat:
        who = []
    limits = (Block("note", limit) for limit in run.limits)
    yield part(columns(section("Who sat", who), section("What this shows", limits)), 4.5, least=180)


def _file_notes(run: Run) -> Part:
    """What the models did not get of each file, and what was assumed about it."""
    notes = [Block("note", each.note, each.name) for each in run.attachments if each.note]
    together = [Block("note", " ".join(note.line for note in notes))] if notes else []
    return part(notes, 4, least=180, digest=True, if_crowded=together)


def _follow_through(run: Run) -> Part:
    blocks = list(follow_through.summary(run))
    headings = "; ".join(block.text for block in blocks if block.style == "heading")
    return part(
        blocks, 1.5, least=60, if_crowded=[Block("text", f"{headings} {MARK}", "In the record")] if blocks else []
    )
