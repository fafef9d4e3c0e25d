"""Figures and facts about the world: they count only if they come from the user's material."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from counterpanel_engine import text
from counterpanel_engine.material.sources import Material
from counterpanel_engine.material.tables import Table
from counterpanel_engine.material.variables import description_of, values_for, variables_for
from counterpanel_engine.protocols.audit import contracts, provenance
from counterpanel_engine.protocols.audit.result import Provenance
from counterpanel_engine.protocols.audit.roster import has_material
from counterpanel_engine.protocols.audit.routes.values import solve_blind
from counterpanel_engine.protocols.audit.solving import Recomputation, solution
from counterpanel_engine.protocols.audit.state import AuditState, Findings
from counterpanel_engine.protocols.audit.table import NO_USABLE_CHECK, Decision, after_added_checks, agreement
from counterpanel_engine.rounds import prompts

_MOST_QUOTABLE = 200


@dataclass
class _Measurement(Recomputation):
    """Which rows and columns the sandbox needs is known only once the program is written."""

    attached: Mapping[str, Table] = field(default_factory=dict)

    def _run(self, written: contracts.Computed) -> None:
        self.tables = values_for(written.program, self.attached)
        super()._run(written)


def measure(state: AuditState) -> Findings:
    request, answer_shape = state.request, state.answer_shape
    material = Material(request.problem, request.attachments)
    tables = variables_for(material.tables, request.problem)
    told = {name: description_of(table) for name, table in tables.items()}
    programs, asks = [], []
    for seat, method, instruction in state.probers_with("recompute"):
        programs.append(_Measurement(answer_shape, method, {}, attached=tables))
        task = prompts.render(
            "audit/program", answer_shape=answer_shape, method=instruction, tables=told, measuring=True
        )
        asks.append(programs[-1].ask(seat, task))
    offered = material.quotable(request.problem, _MOST_QUOTABLE) or text.sentences(request.problem)
    read, *computed = solve_blind(state, asks, list(dict.fromkeys(offered)) if has_material(request) else ())
    draft, resolve = state.drafted().answer, solution(read, answer_shape)
    probes = [program.probe(outcome) for program, outcome in zip(programs, computed, strict=True)]

    quotes = {quote: material.find(quote) for quote in (read.value.quotes if read.value else ())}
    quoted = [passage for passage in quotes.values() if passage]
    sources = [
        (probe, provenance.of_program(probe.program, probe.answer, material, tables, quoted))
        for probe in probes
        if probe
    ]
    measured = [(probe, figures) for probe, figures in sources if provenance.is_measured(figures)]
    read_off = [provenance.of_answer(resolve.answer, quoted, material)] if resolve else []
    misquoted = [Provenance(figure=quote, origin="misquoted") for quote, passage in quotes.items() if not passage]
    for probe, _ in measured:
        probe.agreement = agreement(draft, probe.answer, answer_shape.shape, request.problem)

    if measured:
        value, figures = measured[0][0].answer, measured[0][1]
    elif resolve and provenance.is_measured(read_off):
        value, figures = resolve.answer, read_off
    else:
        figures = [*read_off, *(figure for _, some in sources for figure in some), *misquoted]
        return Findings(_unmeasured(state), resolve=resolve, probes=probes, provenance=figures)
    if agreement(draft, value, answer_shape.shape, request.problem) == "agree":
        decision = Decision(
            "supported", draft, f"A model's reading of your material gives {value}, which matches the draft."
        )
    else:
        decision = Decision(
            "contested", draft, f"A model's reading of your material gives {value}, which does not match the draft."
        )
    return Findings(
        after_added_checks(decision, [probe for probe, _ in measured[1:]]),
        "recompute",
        resolve,
        agreement(draft, resolve.answer if resolve else None, answer_shape.shape, request.problem),
        probes,
        measured=value,
        provenance=figures + misquoted,
    )


def _unmeasured(state: AuditState) -> Decision:
    if not has_material(state.request):
        return Decision("unverified", None, "There was nothing to measure. Attach a source to have it checked.")
    if not state.checkers:
        return Decision(None, None, NO_USABLE_CHECK)
    return Decision("unverified", None, "No value was computed from your material alone.")
