"""Reads a PowerPoint file, after marking where each slide starts."""

import posixpath
import re
from typing import Any

from counterpanel_engine.material.readers import document
from counterpanel_engine.material.readers.parts import drop, packed, parsed, parts_of
from counterpanel_engine.material.sections import Extracted, some_of

_AMENDED = re.compile(r"ppt/(presentation|(slides|notesSlides|slideLayouts|slideMasters|notesMasters)/\w+)\.xml")
_MARK = (
    '<sp xmlns="{p}" xmlns:a="{a}"><nvSpPr><cNvPr id="0" name=""/><cNvSpPr/><nvPr/></nvSpPr><spPr/>'
    "<txBody><a:bodyPr/><a:p><a:r><a:t>{words}</a:t></a:r></a:p></txBody></sp>"
)


def read_slides(data: bytes) -> Extracted:
    parts: dict[str, Any] = parts_of(data)
    parts |= {name: parsed(xml) for name, xml in parts.items() if _AMENDED.fullmatch(name)}
    targets = {link.get("Id"): link.get("Target") for link in parsed(parts["ppt/_rels/presentation.xml.rels"])}
    remarks, hidden = [document.COMMENTS] * any(name.startswith("ppt/comments/") for name in parts), []
    for number, entry in enumerate(parts["ppt/presentation.xml"].findall("{*}sldIdLst/{*}sldId"), 1):
        target = next(targets[value] for name, value in entry.items() if name.endswith("}id"))
        slide = parts[posixpath.normpath(posixpath.join("/ppt", target)).lstrip("/")]
        if slide.get("show") in ("0", "false"):
            hidden.append(number)
            drop(entry)
            continue
        for shape in [each for each in slide.iter("{*}cNvPr") if each.get("hidden") in ("1", "true")]:
            remarks.append(document.HIDDEN)
            drop(shape.getparent().getparent())
        p = slide.tag[1:].partition("}")[0]
        mark = _MARK.format(p=p, a=p.replace("presentationml", "drawingml"), words=f"{document.PART}slide {number}")
        slide.find("{*}cSld/{*}spTree").insert(0, parsed(mark.encode()))
    for root in (part for part in parts.values() if not isinstance(part, bytes)):
        for style in root.iter("{*}rPr", "{*}defRPr"):
            style.set("b", "1" if float(style.get("baseline", "0").removesuffix("%")) > 0 else "0")
    remarks += [f"Hidden slides were not read: {some_of(hidden)}."] * bool(hidden)
    # The library takes a file without slides for a damaged one.
    if parts["ppt/presentation.xml"].find("{*}sldIdLst/{*}sldId") is None:
        return Extracted(remarks=remarks)
    return document.read_document(packed(parts), "pptx", remarks)
