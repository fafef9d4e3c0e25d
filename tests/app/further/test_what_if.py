"""A result's numbers are changed, with no model."""

import json
import random

import pytest

import counterpanel
from counterpanel.service import history
from counterpanel.service.rerun import plan_rerun
from counterpanel.service.runs import Terms
from counterpanel_engine.material.attachments import Attachment, read_attachment
from counterpanel_engine.material.calculating import calculator
from counterpanel_engine.protocols.check.protocol import CheckRequest
from counterpanel_engine.whatif.changes import changes_from
from counterpanel_engine.whatif.model import Model
from counterpanel_engine.whatif.rewriting import rewritten
from counterpanel_engine.whatif.scenarios import scenario_of
from counterpanel_engine.whatif.sensitivity import explored
from counterpanel_engine.worksheet import text_form
from counterpanel_engine.worksheet.givens import Givens
from counterpanel_engine.worksheet.types import Worksheet
from support.workbooks import stall, workbook
from support.worksheets import STALL_READ, TRIP, TRIP_READ, read_as


def by_name(parts):
    return {each.name: each for each in parts}


def in_full(model, **settings):
    changes = changes_from(settings, model)
    return explored(scenario_of(model, changes), model, changes, lambda: False)


def model_of(path):
    return Model(Givens("", [read_attachment(path)]), Worksheet())


def rerun_with(run, **values):
    return plan_rerun(run.id, Terms(["lab:qwen3"]), values=values).setup.request


def test_a_balance_follows_changed_cells_and_a_rerun_reads_them(cli, server, tmp_path):
    path = stall(tmp_path)
    saved = path.read_bytes()
    run = read_as("Should I open the stall? The awning is $600.", STALL_READ, [path])
    assert run.what_if.curve.values == [600, 100, -200, -100, 300]
    assert [(each.name, each.break_even) for each in run.what_if.ranked] == [
        ("Plan!D2:D5", 900),
        ("Plan!C2:C5", pytest.approx(3700 * 1400 / 1200)),
        ("Plan!C7", 800),
    ]
    changes = ("--set", "sales=+10%", "--set", "'Plan'!$C$7=$750")
    shown = json.loads(cli("runs", "what-if", run.id, *changes, "--json")[1])
    outputs, inputs = ({each["name"]: each for each in shown[key]} for key in ("outputs", "inputs"))
    assert [(outputs[name]["value"], outputs[name]["holds"]) for name in ("lowest_cash", "Plan!E2")] == [
        (70, True),
        (-450, None),
    ]
    assert [inputs["Plan!C7"][key] for key in ("value", "source", "break_even")] == [750, "given", 680]
    assert "Plan!B2" not in inputs
    again = rerun_with(run, sales="+10%", C7=750)
    assert again.question == run.question
    assert all(row in again.attachments[0].text for row in ("Feb | 770 | 1000 | -230", "Opening cash | 750"))
    assert (history.run(run.id), path.read_bytes()) == (run, saved)
    cli("runs", "export", run.id, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Running balance</text>", "What moves lowest cash</text>", "at 800 or more"))


def test_a_workbook_without_a_test_breaks_even_where_it_crosses_zero(tmp_path):
    given = [["Pupils", 30], ["Fee", 50], ["Coach", 400], ["Season", "low"]]
    worked = [["Coaches", "=ROUNDUP(pupils/40,0)"], ["Left", "='The trip'!B1*'The trip'!B2-B1*'The trip'!B3-B3"]]
    sheets = {"The trip": given, "Sums": [*worked, ["Hall", "=IF('The trip'!B4=\"low\",800,1000)"]]}
    path = workbook(tmp_path / "trip.xlsx", sheets, names={"pupils": "='The trip'!$B$1"})
    with model_of(path) as model:
        ranked = [(each.label, each.break_even) for each in in_full(model).ranked]
        assert ranked == [("Pupils", 24), ("Fee", 40), ("Coach", 700), ("Season", None)]
        assert [(each.label, each.value, each.holds) for each in in_full(model, season="high").headlines] == [
            ("Left", 100, None)
        ]
        # At 41 pupils a second coach takes the margin away at one step.
        assert by_name(in_full(model, pupils=40, fee=31).inputs)["The trip!B1"].break_even == 40
        for name, value, problem in [
            ("Sums!B2", "1", "is worked out as"),
            ("teachers", "1", "There is no input"),
            ("fee", "lots", "is not a number"),
            ("fee", "nan", "is not a number"),
            ("fee", "9" * 40, "too large"),
        ]:
            with pytest.raises(counterpanel.InputError, match=problem):
                in_full(model, **{name: value})


def test_calculating_only_what_an_input_moves_gives_the_same_results(tmp_path):
    formulas = [
        "=SUBTOTAL(9,B1:B2)",
        "=B3*2",
        "=SUBTOTAL(9,B7:B8)",
        "=OFFSET(B1,3,0)+1",
        '=INDIRECT("B"&5)*B10',
        '=IF(B1>50,"",B2)',
        "=COUNTA(B12)+B4",
        "=1/(B2-2)",
        "=IFERROR(B14,7)+B3",
        '=IF(B1>50,"at 10:30",rate)',
        "=SUM(B7:B11)-B15",
    ]
    rows = [[f"Row {at}", each] for at, each in enumerate([1, 2, 3, 4, 5, 6, *formulas], 1)]
    chance = random.Random(1)
    with model_of(workbook(tmp_path / "odd.xlsx", {"S": rows}, names={"rate": "=S!$B$6"})) as model:
        results, before = list(model.results.values()), model.as_it_stands
        assert len(results) == len(formulas)
        for _ in range(60):
            values = {f"S!B{at}": chance.choice([0, 2, 60]) for at in chance.sample(range(1, 7), chance.randint(1, 2))}
            whole = model.read(values, results)
            assert model.read(values, results, model.reach_of(values)) == whole
            moved = {each.name for each in model.moved_by(set(values), results, model.reach_of(values))}
            assert {name for name in whole if whole[name] != before[name]} <= moved
        by_the_rate = model.moved_by({"S!B6"}, results, model.reach_of({"S!B6"}))
        assert [each.name for each in by_the_rate] == ["S!B10", "S!B11", "S!B16", "S!B17"]


@pytest.mark.parametrize(
    ("left", "break_evens"),
    [
        ("=B1*B2-IF(_xlfn.ISFORMULA(B4),B4,B3)", {"Price": 6, "Units": None, "Cost": None}),
        ("=B3-Sold(B1)", {"Price": 25, "Units": 50, "Cost": 200}),
    ],
)
def test_a_formula_may_draw_on_more_than_the_values_that_it_names(tmp_path, left, break_evens):
    rows = [["Price", 10], ["Units", 20], ["Cost", 500], ["Stock", "=B2*6"], ["Left", left]]
    path = workbook(tmp_path / "named.xlsx", {"S": rows}, names={"Sold": "=_xlfn.LAMBDA(_xlpm.x,_xlpm.x*S!$B$2)"})
    with model_of(path) as model:
        found = {each.label: each.break_even for each in in_full(model).inputs}
    assert found == break_evens


def test_of_results_that_turn_close_together_the_nearest_decides(tmp_path):
    rows = [["Price", 100], *([f"Year {at}", f"=B1-{cost}"] for at, cost in enumerate([70, 80, 80, 79.5], 1))]
    with model_of(workbook(tmp_path / "years.xlsx", {"S": rows})) as model:
        assert [(each.break_even, each.decides) for each in in_full(model).inputs] == [(80, "S!B3")]


def test_what_cannot_be_trusted_is_named_and_not_offered(tmp_path):
    rows = [
        ["Price", 10],
        ["Sound", ("=B1*2", 20)],
        ["Stale", ("=B1*3", 99)],
        ["Unknown", ("=IFERROR(NOSUCH(B1),5)", 5)],
        ["Round", ("=B6+1", 1)],
        ["Again", ("=B5+1", 2)],
        ["Built on it", ("=SUM(B4:B4)+1", 6)],
    ]
    with model_of(workbook(tmp_path / "odd.xlsx", {"S": rows})) as model:
        scenario = in_full(model, price=11)
    assert [(each.name, each.value) for each in scenario.outputs] == [("S!B2", 22)]
    notes = " ".join(scenario.notes)
    for told in ("S!B3 comes to 30 here, but the file has 99", "S!B4 uses NOSUCH", "S!B5, S!B6 is part of a circular"):
        assert told in notes


def test_a_change_that_never_ends_is_stopped_and_the_next_one_works(tmp_path, monkeypatch):
    slow = "=SUM(MAP(SEQUENCE(B1),LAMBDA(n,SUM(SEQUENCE(B1)))))"
    path = workbook(tmp_path / "slow.xlsx", {"S": [["Size", 2], ["Sum", (slow, 6)]]})
    with model_of(path) as model:
        with monkeypatch.context() as patch:
            patch.setattr(calculator, "MOST_SECONDS", 1)
            with pytest.raises(counterpanel.CounterpanelError, match="could not be recomputed"):
                scenario_of(model, changes_from({"size": 90_000}, model))
        assert scenario_of(model, changes_from({"size": 3}, model)).outputs[0].value == 18


def test_without_a_workbook_the_worksheet_is_the_model(cli, server):
    run = read_as(TRIP, TRIP_READ)
    assert [(each.name, each.break_even) for each in counterpanel.what_if(run).inputs] == [
        ("budget", 1150),
        ("ticket", 20),
        ("people", 24),
        ("coach", 250),
    ]
    dearer = by_name(counterpanel.what_if(run, {"coach": 410}).inputs)["people"]
    assert (dearer.break_even, dearer.turning) == (23.6, "The plan holds at 23 people or less.")
    (total,) = counterpanel.what_if(run, {"people": "24 people"}).outputs
    assert (total.name, total.value, total.holds, total.held) == ("total", 1000, True, False)
    assert rerun_with(run, people=24).question == TRIP.replace("30", "24")
    assert cli("runs", "what-if", run.id, "--set", "coach=€5")[0] == 2


def test_a_changed_value_reaches_only_its_own_place_and_a_right_total_follows(server):
    question = "Paint is $40 and the brush hire is $40. With 20% off the lot, I pay $64."
    run = read_as(question, "paint = $40\nbrush = $40\nrebate = 0.8\ncheck (paint + brush) * rebate = $64")
    assert (
        rerun_with(run, brush=60).question == "Paint is $40 and the brush hire is $60. With 20% off the lot, I pay $80."
    )
    assert [(each.value, each.holds) for each in counterpanel.what_if(run, {"rebate": "50%"}).outputs] == [(40, False)]


def test_a_missing_number_has_a_break_even():
    question = "12 benches take 30 minutes each, and there are 30 stools. There are 10 hours for cutting."
    form = "stool = unknown\ntotal = 12 * 30 minutes + 30 * stool\ncheck 10 hours >= total"
    run = read_as(question, form)
    scenario = counterpanel.what_if(run)
    missing, (total,) = scenario.to_find_out, scenario.outputs
    assert (total.value, total.holds, total.goal) == (360, None, "must be at most 600 minutes")
    assert (missing.name, missing.value, missing.source, missing.break_even) == ("stool", None, "assumed", 8)
    assert [counterpanel.what_if(run, {"stool": each}).outputs[0].holds for each in (8, 9)] == [True, False]


def test_dates_can_be_changed_and_one_fault_spares_the_other_results(server):
    question = "I order on 2 September, and making takes 25 days. The race is on 24 September. $90 is split 15 ways."
    form = (
        "ordered = 2 September\nmaking = 25 days\nways = 15\neach = $90 / ways\ncheck ordered + making <= 24 September"
    )
    run = read_as(question, form)
    assert by_name(run.what_if.inputs)["making"].turning == "The plan holds at 22 days or less."
    outputs = counterpanel.what_if(run, {"ordered": "28 August", "ways": 0}).outputs
    assert [(each.words, each.holds) for each in outputs] == [("22 September", True), ("it divides by zero", None)]
    assert rerun_with(run, ordered="28 August").question == question.replace("2 September,", "28 August,")


def test_a_line_that_nothing_uses_is_a_result_and_an_assumed_input_has_a_range():
    form = (
        "users = 2,000\nconversion = 5%\nprice = $12\nhosting = $900\nforecast = users * conversion * price - hosting"
    )
    run = read_as("Should we charge $12 for the app? Hosting is $900 a month.", form)
    scenario = counterpanel.what_if(run, {"users": "1000..4000"})
    assert {each.name: (each.source, each.range, each.break_even) for each in scenario.inputs} == {
        "users": ("assumed", (1000, 4000), 1500),
        "conversion": ("assumed", pytest.approx((0.025, 0.075)), 0.0375),
        "price": ("given", None, 9),
        "hosting": ("given", None, 1200),
    }
    assert (scenario.to_find_out.name, scenario.tornado.swings[0].results) == ("users", (-300, 1500))


def test_a_balance_in_a_csv_is_rewritten_in_place(server, tmp_path):
    (path := tmp_path / "cash.csv").write_text("Month;Profit\nJan;-500\nFeb;-300\nMar;100\n")
    run = read_as("We have $600 in the bank. Go?", "check lowest($600, B2:B4) >= 0", [path])
    assert counterpanel.what_if(run, {"profit_feb": -50}).curve.values == [600, 100, 50, 150]
    assert "Jan;-500\nFeb;-50\nMar;100" in rerun_with(run, profit_feb=-50).attachments[0].text


def test_a_changed_figure_leaves_the_rest_of_a_picture_in_doubt():
    scan = Attachment(name="a.png", text="Fee: $90", is_from_picture=True)
    givens = Givens("I have $100.", [scan])
    model = Model(givens, text_form.read("fee = $90\ncheck fee <= $100", givens, ""))
    request = CheckRequest(question="Is it right?", attachments=[scan])
    (file,) = rewritten(request, model, changes_from({"fee": "80"}, model)).files
    assert (file.text, file.is_from_picture) == ("Fee: $80", True)
