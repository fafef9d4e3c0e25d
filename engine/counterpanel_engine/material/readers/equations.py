"""Writes an equation's LaTeX as one would type it: 1/3, or 10^4."""

import re
from typing import Any

_SIMPLE = re.compile(r"-?[\w.]+")


def typed_out(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    def fraction(node: Any, l2tobj: Any) -> str:
        return "/".join(bracketed(l2tobj.nodelist_to_text([part])) for part in node.nodeargd.argnlist)

    known = get_default_latex_context_db()
    known.add_context_category("fractions", prepend=True, macros=[MacroTextSpec("frac", fraction)])
    # 2 and a half must not become 21/2, nor a power of n+1 a power of n.
    latex = re.sub(r"(?<=\d)(?=\\frac)", "~", latex)
    latex = re.sub(r"([_^])\{((?:[^{}]|\{[^{}]*\})*)\}", lambda found: f"{found[1]}{{{bracketed(found[2])}}}", latex)
    latex = re.sub(r"(?<=\})(?=\d)", "~", latex)
    return str(LatexNodes2Text(known).latex_to_text(latex))


def bracketed(part: str) -> str:
    return part if _SIMPLE.fullmatch(part := part.strip()) else f"({part})"
