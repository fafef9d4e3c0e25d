"""CPU seconds and peak memory for long attachments, each in a fresh process. No model is called.

python tests/benchmarks/attachments.py [CASE ...]
"""

import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

sys.path[0] = str(Path(__file__).parents[1])

QUESTION = "What is the total revenue in the North, and what did the shipping team use?"
STATEMENTS = [f"About {7 * n + 3} new customers would bring ${211 * n + 90:,} a month." for n in range(50)]
CASES = ("300.pdf", "1200.pdf", "100000.csv", "400000.csv", "100000.xlsx", "100000.ods", "65000.xls")
CASES += tuple(f"1200.{kind}" for kind in ("docx", "odt", "rtf", "html", "eml", "pptx"))


def write(path):
    from support import sample_files as samples

    count = int(path.stem)
    if path.suffix == ".pdf":
        path.write_bytes(samples.pdf(samples.report(count)))
    elif path.suffix == ".xlsx":
        path.write_bytes(samples.workbook({"Orders": samples.orders(count)}))
    elif path.suffix == ".ods":
        path.write_bytes(samples.open_spreadsheet(samples.orders(count)))
    elif path.suffix == ".xls":
        path.write_bytes(samples.old_workbook(samples.orders(count)))
    elif path.suffix == ".csv":
        path.write_text(samples.as_csv(samples.orders(count)))
    elif path.suffix == ".pptx":
        path.write_bytes(samples.saved(samples.slides(samples.report(count))))
    else:
        path.write_bytes(document(path.suffix, [line for page in samples.report(count) for line in page]))


def document(suffix, lines):
    from support import sample_files as samples

    def each_in(form):
        return "".join(form % line for line in lines)

    if suffix == ".docx":
        body = each_in("<w:p><w:r><w:t>%s</w:t></w:r></w:p>").encode()
        name = "word/document.xml"
        return samples.amended(
            samples.word(""), lambda parts: parts.update({name: parts[name].replace(b"<w:body>", b"<w:body>" + body)})
        )
    if suffix == ".odt":
        return samples.open_document("text", each_in("<text:p>%s</text:p>"))
    if suffix == ".rtf":
        return ("{\\rtf1\\ansi " + each_in("%s\\par\n") + "}").encode()
    opening = "Subject: Report\nContent-Type: text/html; charset=utf-8\n\n" * (suffix == ".eml")
    return (opening + each_in("<p>%s</p>\n")).encode()


def peak_megabytes():
    """From Linux's own count, since getrusage would carry over the parent's peak."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def measure(path):
    from counterpanel_engine.figures.check import check_figures
    from counterpanel_engine.material.attachments import read_attachment
    from counterpanel_engine.material.sources import Material
    from counterpanel_engine.material.variables import values_for, variables_for
    from counterpanel_engine.planning.fitting import fit_attachments
    from counterpanel_engine.planning.sizing import estimated_inspection
    from counterpanel_engine.protocols.registry import PROTOCOLS
    from counterpanel_engine.protocols.review.request import ReviewRequest
    from counterpanel_engine.sandbox.programs import run_program
    from counterpanel_models.port import Model

    times = [time.process_time()]
    request = ReviewRequest(question=QUESTION, attachments=[read_attachment(path)])
    times.append(time.process_time())
    request = fit_attachments(
        PROTOCOLS[request.kind].prepare(request), [Model("m", "m", "m", None, context=8192)], estimated_inspection
    ).request
    times.append(time.process_time())
    peak = peak_megabytes()
    material = Material(QUESTION, request.attachments)
    found = sum(figure.mark == "found" for figure in check_figures(STATEMENTS, material))
    times.append(time.process_time())
    read, fit, check = (f"{after - before:.1f}" for before, after in pairwise(times))
    cells = [path.name, f"{path.stat().st_size / 1e6:.1f}", read, fit, f"{peak:.0f}", check, f"{peak_megabytes():.0f}"]
    program = "print(sum(row['revenue'] for row in rows if row['region'] == 'North'))"
    tables = variables_for(material.tables, QUESTION)
    summed = ("yes" if run_program(program, values_for(program, tables)).value else "no") if tables else ""
    print(" | ".join([*cells, str(found), summed]), flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]))
    else:
        print("file | MB | read s | fit s | peak MB | 100 figures s | peak MB | found by chance | summed", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            for case in sys.argv[1:] or CASES:
                write(Path(folder, case))
                subprocess.run([sys.executable, __file__, "--measure", Path(folder, case)], check=True)
