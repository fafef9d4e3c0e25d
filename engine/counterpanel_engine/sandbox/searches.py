"""Tries a claim, written as `holds(...)`, on each of a program's `inputs`."""

from dataclasses import dataclass

from counterpanel_engine import text
from counterpanel_engine.sandbox import interpreter
from counterpanel_engine.sandbox.functions import CannotRun
from counterpanel_engine.sandbox.source import entry_point

_LOOP = """
_cp_tried, _cp_held, _cp_failed, _cp_first, _cp_error = 0, 0, 0, '', 'inputs is empty'
for _cp_input in inputs:
    _cp_tried += 1
    _cp_arguments = _cp_input if {spread} else [_cp_input]
    _cp_call = 'holds(' + ', '.join([repr(_cp_each) for _cp_each in _cp_arguments]) + ')'
    try:
        _cp_result = holds(*_cp_arguments)
    except Exception as _cp_raised:
        _cp_error = type(_cp_raised).__name__ + ': ' + str(_cp_raised)
        continue
    if _cp_result is True:
        _cp_held += 1
    elif _cp_result is False:
        _cp_failed += 1
        _cp_first = _cp_first or _cp_call
    else:
        _cp_error = 'holds did not return True or False'
    if _cp_held and _cp_failed:
        break
_cp_found = _cp_tried, _cp_held, _cp_failed, _cp_first[:400], _cp_error[:300]
"""


@dataclass(frozen=True)
class Search:
    held: int
    failed: int
    first_failure: str
    """The call, as it would be written."""


def search(program: str) -> Search:
    """An input on which `holds` raises an error counts for nothing. Raises CannotRun unless most inputs count."""
    function = entry_point(program, "holds(")
    if function is None or function.name != "holds" or function.owner:
        raise CannotRun("it is not valid Python that defines holds")
    source = program + "\n" + _LOOP.format(spread=function.least > 1)
    ran = interpreter.run("program", interpreter.FUEL, source=source, names={}, result="_cp_found").only
    match ran.value:
        case (int(tried), int(held), int(failed), str(first_failure), str(error)):
            if (held + failed) * 2 <= tried:
                raise CannotRun(text.storable(error))
            return Search(held, failed, text.storable(first_failure))
    raise CannotRun(ran.limit or ran.error or "it ended before the search did")
