"""The kinds of run. This is the only list of them."""

from typing import Any

from counterpanel_engine.domain.protocol import Protocol
from counterpanel_engine.domain.run import Run
from counterpanel_engine.protocols.answer.protocol import ANSWER_PROTOCOL
from counterpanel_engine.protocols.audit.protocol import AUDIT
from counterpanel_engine.protocols.check.protocol import CHECK
from counterpanel_engine.protocols.compare.protocol import COMPARE
from counterpanel_engine.protocols.panel.protocol import PANEL
from counterpanel_engine.protocols.review.protocol import REVIEW

_ALL: tuple[Protocol[Any, Any], ...] = (CHECK, REVIEW, PANEL, AUDIT, ANSWER_PROTOCOL, COMPARE)
PROTOCOLS = {each.kind: each for each in _ALL}


def run_from(record: dict[str, Any]) -> Run:
    kind: type[Run] = PROTOCOLS[record["kind"]].run_type
    return kind.model_validate(record)
