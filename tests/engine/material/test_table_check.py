"""Typed tables, in each form that people save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterpanel_engine.inspection import pages
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.grids import unit_of
from counterpanel_engine.protocols.check.tables import check_tables
from support.sample_files import as_csv, pdf, word, workbook


def rows_of(written):
    return list(csv.reader(io.StringIO(written.replace("/", "\n"))))


def checked(written, **more):
    return check_tables(Attachment(name="a.csv", text=written.replace("/", "\n"), **more))


def verdicts(result):
    return [(each.status, each.cells[0].rpartition("!")[2]) for each in result.findings]


@pytest.mark.parametrize(
    "written",
    [
        "Item,Cost/a,121/b,134/c,255/d,90/Total,600",
        "Item,Cost/a,121/b,134/Both,255/d,90/Total,345",
        "Item,Cost/Rooms,255/a,121/b,134/d,90/Total,345",
        "Item,Cost/Staff,4100/of which overtime,350/Rent,900/Total,5000",
        "Item,Cost/a,710/b,1340/Total,2050/Total with a tenth more,2255/Total last year,1900",
        "Item,Cost/a,710/b,340*/c,55/Total,1105",
        "Area,Staff/a,11.4/b,7.3/Total,18.6",
        "Item,Cost/a,31240/b,18740/Total,50000",
        "Item,Cost/a,60/b,45/Subtotal,105/Tax,21/Total,126",
        "Item,Cost/Income,/a,61/b,43/Total income,104//Costs,/c,7/d,9/Total costs,16",
        "Item,Cost/Total,104/a,61/b,43",
        "Item;Cost/a;1.200/b;950/Total;2.150",
        "Year,Sales/2031,410/2032,385/2033,442/Total,1237",
        "Item,Number,Price,Cost/a,2,35,70/b,3,12,36/c,4,8,32/Total,9,,138",
    ],
)
def test_a_right_total_passes(written):
    result = checked(written)
    assert (result.findings, bool(result.passed)) == ([], True)


@pytest.mark.parametrize(
    "written",
    [
        "Item,Cost/a,610/b,450/Less discount,100/Total,960",
        "Item,Amount/Pay,3100/Rent,1210/Food,430/Total,1640/Left,1460",
        "Item,Cost/a,$610/b,€450/Total,1200",
        "Item,Number,Price/a,2,35/b,3,12/Total,,106",
        "Who,Job,Other/a,670,21/b,800,15/Total,1506,",
        "Item,Cost/Shell,300/BP,700/Total Energies,450",
        "Cost,Amount,,Year,Profit/a,900,,2031,410/b,240,,2032,520/Total,1140,,2033,1210",
        "Income,,Costs,/Pay,2700,Rent,420/,,Phone,15/Total,,Gym,450/,,Food,300",
        "Item,Number,Price,Days,Cost/a,2,35,1,70/b,3,12,1,36/c,4,8,1,32/d,2,7,3,42",
        "Row,Q1,Q2,Q3,Total/a,41,38,44,123/b,92,90,96,278/c,21,23,22,66/Fee,70,80,90,80",
        "Row,Q1,Q2,Q3,Total/a,41,38,44,123/b,92,90,96,278/c,21,23,22,66/Staff,14,19,17,17",
        "Job,Number,Pay,Total/a,1,7000,7000/b,1,9000,9000/c,1,4000,4000/d,1,8000,8000/e,5,6000,30000",
        "Month,Flow,Cumulative/Jan,-50,-50/Feb,20,-30/Mar,45,15",
        "Month,Sales,Profit/Jan,600,400/Feb,500,100/Mar,300,-300",
    ],
)
def test_a_fair_reading_is_no_finding(written):
    assert checked(written).findings == []


@pytest.mark.parametrize(
    ("written", "cell", "right"),
    [
        ("Item,Cost per month/a,1100/b,320/c,150/Total,1870", "B5", "1,570"),
        ("Item,Cost/Hire,1400/b,300/c,250/d,550/Total,1100", "B6", "2,500"),
        ("Item,Last year,This year/a,900,960/b,310,330/c,150,160/Total,1360,1650", "C5", "1,450"),
        ("Item,Cost/,$/a,1100//b,320/c,/Total,1870", "B7", "1,420"),
        ("Item,Cost/a,1100/b,320/Total costs,1520", "B4", "1,420"),
        ("Item,Cost/a,110/b,32/Subtotal,152//c,70/d,81/Subtotal,151/Total,303", "B4", "142"),
        ("Team,Q1,Q2,Q3,Total/a,41,38,44,123/b,92,90,96,248/c,21,23,22,66", "E3", "278"),
        ("Item,Number,Price,Cost/a,2,35,70/b,3,12,63/c,4,8,32/d,1,9,9", "D3", "36"),
        ("Cost,Number,Item/1100,2,a/320,5,b/1870,7,Total", "A4", "1,420"),
    ],
)
def test_a_wrong_figure_is_proven_with_its_right_value(written, cell, right):
    result = checked(written)
    assert verdicts(result) == [("proven", cell)]
    assert result.findings[0].working.endswith(f"= {right}")


@pytest.mark.parametrize(
    "written",
    [
        "Item,Cost/a,1100/b,320/c,150/Total,1420",
        "Item,Cost/a,3/b,4/c,6/Total,14",
        "Item,Cost/a,1100/b,320/c,150/Total with tax,1884",
        "Item,Cost/Budget,5000/b,320/c,150/Total,470",
    ],
)
def test_a_total_with_an_innocent_reading_is_open(written):
    assert verdicts(checked(written)) == [("open", "B5")]


@pytest.mark.parametrize(("last", "found"), [(73, []), (24, []), (93, [("open", "F5")])])
def test_a_total_with_a_name_of_its_own_is_known_by_its_other_columns(last, found):
    rows = "Kind,A,B,C,D,E/x,41,17,52,11,30/y,23,35,19,47,22/z,12,28,36,25,21"
    assert verdicts(checked(f"{rows}/All kinds,76,80,107,83,{last}")) == found


@pytest.mark.parametrize(("groups", "status"), [(3, "proven"), (4, "open")])
def test_totals_that_fail_all_over_a_table_may_not_be_meant_to_add_up(groups, status):
    totals = (",".join("640" if column == at else "527" for column in range(4)) for at in range(groups))
    written = "//".join(f"Item,A,B,C,D/a,410,410,410,410/b,117,117,117,117/Total,{each}" for each in totals)
    assert [each.status for each in checked(written).findings] == [status] * groups


@pytest.mark.parametrize(
    "written",
    [
        "Item,May,June,July,Least/a,410,520,630,410/b,350,170,280,170/Total,760,690,910,690",
        "Task,Cost/" + "Stage,753/a,410/b,343/" * 40 + "Total,30120",
    ],
    ids=["the lowest of its row", "a long list with subtotals"],
)
def test_a_total_that_may_be_no_plain_sum_is_not_held(written):
    assert checked(written).flaws == []


@pytest.mark.parametrize("unread", ["TBC", "about 300", "200-300", "included"])
@pytest.mark.parametrize("at", range(3))
def test_a_total_over_an_unread_cell_is_named_as_untested(unread, at):
    costs = ["a,1100", "b,470"]
    costs.insert(at, f"c,{unread}")
    result = checked(f"Item,Cost/{'/'.join(costs)}/Total,1870")
    assert (result.findings, result.passed) == ([], [])
    assert f"a!B{at + 2} is not a plain figure" in result.untested[0]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "written",
    [
        "Month,Start,Flow,Closing balance/Jan,500,-200,300/Feb,300,-450,-150/Mar,-150,-100,-250/Apr,-250,400,150",
        "Month,In,Out,Cash/Jan,100,300,300/Feb,50,500,-150/Mar,20,120,-250/Apr,700,300,150",
    ],
)
def test_a_balance_that_runs_out_is_proven(written, turned):
    rows = rows_of(written)
    (finding,) = checked(as_csv(zip(*rows, strict=True) if turned else rows)).findings
    assert (finding.status, finding.kind) == ("proven", "broken_limit")
    assert [(each.period, each.value) for each in finding.balances] == [("Jan", 300), ("Feb", -150), ("Mar", -250)]
    assert "below zero in Feb, and reaches −250 in Mar" in finding.text


def test_a_balance_is_told_by_its_structure_and_passes_if_it_lasts():
    assert verdicts(checked("Kuu,Virta,Raha/a,-200,300/b,-450,-150/c,-100,-250")) == [("open", "C4")]
    (passed,) = checked("Month,Flow,Cash/Jan,-200,300/Feb,-250,50/Mar,100,150").passed
    assert (passed.kind, passed.balances[-1].value) == ("limit", 50)


def as_pdf(rows, split=99):
    def drawn(some):
        cells = ((x, y, words) for y, row in enumerate(some) for x, words in enumerate(row) if words)
        return "".join(f"BT /F 10 Tf {40 + 110 * x} {700 - 14 * y} Td ({words}) Tj ET " for x, y, words in cells)

    return pdf([drawn(some) for some in (rows[:split], rows[split:]) if some])


def tagged(rows, row, cell):
    return "".join(row.format("".join(map(cell.format, each))) for each in rows)


FORMS = {
    "a.csv": as_csv,
    "a.tsv": lambda rows: "\n".join(map("\t".join, rows)),
    "a.txt": lambda rows: "Our quote\n\n" + "\n".join(map("\t".join, rows)),
    "a.md": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * 4, *rows[1:]]),
    "a.html": lambda rows: f"<table>{tagged(rows, '<tr>{}</tr>', '<td>{}</td>')}</table>",
    "a.docx": lambda rows: word(
        f"<w:tbl>{tagged(rows, '<w:tr>{}</w:tr>', '<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>')}</w:tbl>"
    ),
    "a.xlsx": lambda rows: workbook({"A": [[int(c) if c.isdigit() else c or None for c in row] for row in rows]}),
    "a.pdf": as_pdf,
    "two pages.pdf": lambda rows: as_pdf(rows, split=5),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("total", "wrong"), [("297", []), ("327", ["297"])])
@pytest.mark.parametrize("between", ["", ",,,/", "Extras,,,/"])
def test_each_form_gives_the_same_findings(read, name, total, wrong, between):
    written = f"Item,Number,Price,Cost/a,2,35,70/b,3,12,36/{between}c,4,8,32/d,5,9,45/e,6,19,114/Total,,,{total}"
    result = check_tables(read(name, FORMS[name](rows_of(written))))
    assert [(each.status, each.working.rpartition(" ")[2]) for each in result.findings] == [
        ("proven", x) for x in wrong
    ]
    assert len(result.passed) == 2 - len(wrong)


def test_figures_from_a_picture_prove_nothing():
    result = checked("Item,Cost/a,1100/b,320/Total,1870", is_from_picture=True)
    assert verdicts(result) == [("open", "B4")]
    assert "read from a picture" in result.findings[0].text


def test_a_cap_is_told(monkeypatch):
    monkeypatch.setattr(pages, "MOST_CELLS", 3)
    result = checked("Item,Cost/a,1100/b,320/Total,1420")
    assert (result.passed, len(result.untested)) == ([], 1)


@settings(max_examples=150, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([*"0123", "", "", "-5", "5%", "2031", "Total", "Cash", "-"]), max_size=5), max_size=9
    )
)
def test_any_table_gives_findings_that_name_its_cells(rows):
    assert all(each.cells and each.quote for each in checked(as_csv(rows)).findings)


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        *((each, "") for each in ("Europe", "Audit fees", "Fraud", "Kredit", "Decade", "Rubbish", "Makes")),
        *((each, "€") for each in ("Cost (EUR)", "cost_eur", "CostEUR", "In euros", "12€", "Europe, €")),
        *[("Costs$", "$"), ("A$12", "AUD"), ("12 kr.", "kr"), ("金额万元", "CNY"), ("Цена, руб", "₽")],
    ],
)
def test_a_currency_is_not_found_inside_a_word(heading, unit):
    assert unit_of(heading) == unit
