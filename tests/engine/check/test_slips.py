"""Slips that families share are mended before code decides."""

import pytest

from counterpanel_engine.protocols.check.agenda import agenda_for


def worked(question, arithmetic):
    return agenda_for(question, []).tests[0].work_out(arithmetic, 0)


FAIR = "We can spend $900 on the fair. The tent is $300. {} Flyers are $80. Go?"


@pytest.mark.parametrize("flyers", ["80", "unknown"])
def test_an_item_that_was_given_its_neighbours_amount_has_none(flyers):
    steps = f"tent = 300\nclown = 80\nflyers = {flyers}\ntotal = tent + clown + flyers\nlimit = 900"
    outcome = worked(FAIR.format("A clown is coming."), steps).outcome
    assert outcome.text.startswith("The figure for clown is not given")
    assert outcome.working == "300 + ? + 80 = ? (total)"


@pytest.mark.parametrize(
    "said", ["A clown is $80.", "A clown costs the same as the flyers.", "A clown is coming, for $80."]
)
def test_two_items_may_cost_the_same(said):
    steps = "tent = 300\nclown = 80\nflyers = 80\ntotal = tent + clown + flyers\nlimit = 900"
    assert worked(FAIR.format(said), steps).outcome.text.startswith("Your plan comes to $460")


def test_an_amount_without_its_unit_is_no_gap():
    question = "I have at most 12 days. Digging takes 4 days, and planting takes 4. Go?"
    steps = "digging = 4\nplanting = 4\ntotal = digging + planting\nlimit = 12"
    assert worked(question, steps).outcome.text.startswith("Your plan comes to 8 days")


@pytest.mark.parametrize(("name", "is_a_gap"), [("clown", True), ("tent", False), ("dragon", False)])
def test_a_name_with_no_step_is_a_gap_only_if_the_plan_has_that_item_with_no_figure(name, is_a_gap):
    said = worked(FAIR.format("A clown is coming."), f"total = 300 + 80 + ({name})\nlimit = 900")
    assert said.outcome.kind == "missing_fact" if is_a_gap else said is None


@pytest.mark.parametrize(
    "total", ["900 - 300 - 80", "budget - 300 - 80", "budget - (300 + 80)", "300 + 80 - budget", "300 + 80"]
)
def test_what_is_left_of_a_limit_is_read_as_the_total(total):
    said = worked(FAIR.format(""), f"budget = 900\ntotal = {total}\nlimit = 900")
    assert said.outcome.text.startswith("Your plan comes to $380, which keeps within")


@pytest.mark.parametrize("total", ["budget + 300 + 80", "budget - 300 + 80", "budget - (300 - 80)"])
def test_any_other_use_of_the_limit_is_refused(total):
    assert worked(FAIR.format(""), f"budget = 900\ntotal = {total}\nlimit = 900") is None


def test_a_cost_is_never_held_against_a_length():
    question = "I need at least 90 metres of rope. They have 3 coils of 25 metres, at $14 a coil. Go?"
    ending = "total_cost = 3 * 14\nlimit = 90"
    assert worked(question, ending) is None
    assert "75 metres, which is 15 metres short" in worked(question, f"total_metres = 3 * 25\n{ending}").outcome.text


@pytest.mark.parametrize(("sign", "shown"), [("R$", "R$380"), ("KSh ", "KSh 380"), ("$", "$380")])
def test_a_total_has_the_users_own_currency_sign(sign, shown):
    said = worked(FAIR.format("").replace("$", sign), "total = 300 + 80\nlimit = 900")
    assert said.outcome.text.startswith(f"Your plan comes to {shown},")


def test_a_length_is_not_taken_for_a_time():
    question = (
        "I have at most 60 minutes. The bus takes 5 minutes and shopping 40 minutes. Then there is the 5 km walk. Go?"
    )
    steps = "bus = 5\nshopping = 40\nwalk = 5\ntotal = bus + shopping + walk\nlimit = 60"
    assert worked(question, steps).outcome.text.startswith("The figure for walk is not given")


@pytest.mark.parametrize(
    ("said", "kind"), [("Chairs are included.", "limit"), ("Chairs are not included.", "missing_fact")]
)
def test_what_is_included_needs_no_figure(said, kind):
    steps = "chairs = unknown\ntotal = 300 + 80 + chairs\nlimit = 900"
    assert worked(FAIR.format(said), steps).outcome.kind == kind
