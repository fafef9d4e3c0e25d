"""Models translate, and code decides."""

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.protocol import CheckRequest
from counterpanel_engine.rounds.events import Found
from counterpanel_models.port import Reply
from support.forms import random_reply
from support.scripted import GEMMA, MISTRAL, QWEN, run_scripted

TRIP = "We can spend $1,000 on the trip. The coach is $400 and tickets are $25 a head. We are 30 people. Go?"
OVER, WITHIN, WILD = (
    f"tickets = {tickets}\ntotal = 400 + tickets\nlimit = 1000" for tickets in ("25 * 30", "25", "400 * 30")
)
REFUSED = "total = 999\nlimit = 1000"
WORKSHOP = """Benches take 3 hours to cut and 2 hours to paint. Stools take 1 hour to cut and {} hours to paint.
There are 50 hours for cutting and 30 hours for painting.
- benches: 10
- stools: {}"""
RENT = "I earn $3,000, and housing may be at most {} of that. Rent is $950 and bills are $150. Go?"
BILL = "There are 60 guests at $90 each. The total is 60 + 90 = $150. Should I go ahead with $150?"


def checked(question, replies, models=(QWEN, GEMMA, MISTRAL), files=(), **more):
    """Each model gives its replies in turn."""
    left = {name: iter(its) for name, its in replies.items()}

    def script(asked):
        if asked.step == "test":
            asked.reply["arithmetic"] = next(left[asked.model])

    return run_scripted(CheckRequest(question=question, attachments=files), script, models, **more)


def worked(question, arithmetic, test=0):
    return agenda_for(question, []).tests[test].work_out(arithmetic, 0)


def test_a_failing_test_holds_only_when_a_second_family_writes_it_again_blind():
    heard = []
    run, author = checked(TRIP, {"qwen": [OVER], "gemma": [OVER.replace("25 * 30", "30 * 25")]}, listener=heard.append)
    (found,) = run.result.findings
    assert (run.verdict, found.kind, found.status, found.by) == ("HOLD", "broken_limit", "upheld", ["qwen", "gemma"])
    assert found.text == "Your plan comes to $1,150, which is $150 over “We can spend $1,000 on the trip”."
    assert found.working == "25 × 30 = 750 (tickets); 400 + 750 = 1,150 (total)"
    assert author.asked[0].prompt == author.asked[1].prompt
    assert [each.text for each in heard if isinstance(each, Found)] == [found.text]


@pytest.mark.parametrize(
    ("replies", "verdict", "statuses", "calls"),
    [
        ({"qwen": [WITHIN]}, "CLEAR", [], 1),
        ({"qwen": [OVER, WITHIN], "gemma": [WITHIN]}, "CLEAR", ["dismissed"], 3),
        ({"qwen": [OVER, OVER], "gemma": [WITHIN]}, "HOLD", ["upheld"], 3),
        ({"qwen": [OVER, REFUSED], "gemma": [WILD]}, "CLEAR", ["open"], 3),
        ({"qwen": ["total = 400\nlimit = 1000", OVER], "gemma": [OVER]}, "HOLD", ["upheld"], 3),
        ({"qwen": [REFUSED] * 2, "gemma": [REFUSED]}, "CLEAR", [], 3),
    ],
)
def test_what_the_looks_come_to(replies, verdict, statuses, calls):
    run, _ = checked(TRIP, replies)
    assert (run.verdict, [each.status for each in run.result.findings], run.calls) == (verdict, statuses, calls)


def test_a_server_that_fails_never_gives_a_clean_bill():
    run, _ = run_scripted(CheckRequest(question=TRIP), lambda _: Reply("", "error", "it is down"))
    assert (run.status, run.verdict, run.is_resumable) == ("failed", None, True)


RENT = "Our budget is $9,000. Rent is $400 a month for 2 years, and food is $150 a week."


@pytest.mark.parametrize(
    ("question", "plan", "limit", "said"),
    [
        (RENT, "400 * 12 * 2", "9000", "comes to $9,600, which is $600 over"),
        ("I have at most 3 hours. The drive is 90 minutes, the show 2 hours.", "90 + 120", "180", "0.5 hours over"),
        ("The van holds 1 tonne. We have 30 crates of 40 kg each.", "30 * 40", "1000", "comes to 1.2 tonne"),
        ("We can spend $500. The desk is $600, less a $150 voucher.", "600 - 150", "500", "$450, which keeps within"),
        ("I can work at most 2 hours a day for 9 days. It takes 20 hours.", "20", "2 * 9", "over the 18 hours that"),
        ("We must raise $500. We sell 40 pies at $9.", "40 * 9", "500", "$140 short of"),
        ("The hall is ours for at most 4 hours. The play is 3 hours 20 minutes.", "200", "240", "keeps within"),
        ("We can spend $500. The desk is $300, plus delivery.", "300 + delivery", "500", "leaves $200 for it"),
        ("We can spend $500. The desk is $600, plus delivery.", "600 + delivery", "500", "at least $600, which is"),
    ],
)
def test_code_keeps_the_units_and_compares(question, plan, limit, said):
    assert said in worked(question, f"delivery = unknown\ntotal = {plan}\nlimit = {limit}").outcome.text


@pytest.mark.parametrize(
    "steps",
    [
        "total = 450\nlimit = 9000",
        "total = 400 * 2\nlimit = 9000",
        "total = 400 + 150\nlimit = 9000",
        "total = 400 * 150\nlimit = 9000",
        "total = 9000\nlimit = 400 * 12",
        "taxes = unknown\ntotal = 400 + taxes\nlimit = 9000",
        "total = 12 ** 12\nlimit = 9000",
        "total = open(1)\nlimit = 9000",
    ],
)
def test_a_number_or_a_gap_from_nowhere_a_wrong_unit_or_swapped_sides_are_refused(steps):
    assert worked(RENT, steps) is None


@pytest.mark.parametrize(("other", "status"), [("delivery_fee", "upheld"), ("assembly", "open")])
def test_a_gap_holds_when_both_seats_miss_the_same_thing(other, status):
    ours, theirs = (f"{name} = unknown\ntotal = 300 + {name}\nlimit = 500" for name in ("delivery", other))
    question = "We can spend $500. The desk is $300, plus delivery and assembly."
    run, _ = checked(question, {"qwen": [ours, REFUSED], "gemma": [theirs]})
    assert [(each.kind, each.status) for each in run.result.findings] == [("missing_fact", status)]


@pytest.mark.parametrize(
    ("rate", "stools", "kind"),
    [("2", 5, "limit"), ("2", 6, "broken_limit"), ("TBC", 1, "missing_fact"), ("TBC", 0, "limit")],
)
def test_code_reads_rates_and_counts_itself_and_a_gap_matters_only_if_it_is_used(rate, stools, kind):
    cutting, painting = (each.by_code().outcome for each in agenda_for(WORKSHOP.format(rate, stools), []).tests)
    assert (cutting.kind, painting.kind) == ("limit", kind)


def test_codes_own_reading_holds_nothing_until_a_model_bears_it_out():
    question = WORKSHOP.format(2, 6)
    assert checked(question, {}, models=[])[0].verdict == "CLEAR"
    run, _ = checked(question, {"qwen": ["total = 2 * 10 + 2 * 6\nlimit = 30"]}, [QWEN])
    assert (run.verdict, run.result.findings[0].by, run.calls) == ("HOLD", ["code", "qwen"], 1)


@pytest.mark.parametrize(("painting", "status"), [("2 * 10 + 2 * 6", "upheld"), ("2 * 10 + 3 * 10", "open")])
def test_models_that_add_in_the_wrong_rate_never_outvote_codes_own_reading(painting, status):
    steps = f"painting = {painting}\ntotal = painting + 1 * 6\nlimit = 30"
    run, _ = checked(WORKSHOP.format(2, 6), {"qwen": [steps] * 2, "gemma": [steps]})
    assert [(each.status, each.text[:27]) for each in run.result.findings] == [(status, "Your plan comes to 32 hours")]


def test_a_rate_for_each_thing_in_a_list_needs_no_model():
    plain = WORKSHOP.replace("Benches take", "A bench takes").replace("Stools take", "Each stool takes")
    run, _ = checked(plain.format(2, 6), {})
    assert (run.calls, [each.status for each in run.result.findings]) == (0, ["proven"])


def test_a_figure_with_nothing_to_follow_from_is_no_claim():
    sheet = Attachment(name="plan.csv", text="Month,Profit\nJan,$5\nFeb,$6\n")
    assert not agenda_for("We have 4 staff and 2 shops, which make $900 a month.", [sheet]).tests


def test_money_is_not_held_against_months():
    assert not agenda_for("I have $5,000 left and three months before I must find a job.", []).tests


@pytest.mark.parametrize("question", [TRIP, BILL, WORKSHOP.format("[TBC]", 2), *map(RENT.format, ["a third", "12.5%"])])
@pytest.mark.parametrize("method", [0, 1])
def test_whatever_a_grammar_allows_can_be_read(question, method):
    test = agenda_for(question, []).tests[0]
    for seed in range(5):
        form = test.form(method)
        said = test.work_out(form.read_prose(random_reply(form, seed))["arithmetic"], method)
        assert said is None or said.outcome.working


def test_a_claimed_figure_is_derived_again_with_its_working_hidden():
    run, author = checked(BILL, {"qwen": ["answer = 60 * 90"], "gemma": ["each = 90\nanswer = each * 60"]})
    assert not any("150" in each.prompt or "60 + 90" in each.prompt for each in author.asked)
    (found,) = run.result.flaws
    assert found.text == "Your figure of $150 does not follow from your own numbers, which give $5,400."
    assert (found.kind, found.working) == ("wrong_figure", "60 × 90 = 5,400")


@pytest.mark.parametrize(
    "steps", ["answer = 60 * 95", "answer = guests * 90", "answer = 90 / (60 - 60)", "answer = 90"]
)
def test_steps_that_code_cannot_follow_are_refused(steps):
    assert worked(BILL, steps) is None


def test_the_passage_that_rules_on_a_plan_is_shown_and_holds_nothing():
    rules = [
        "The Tenant shall pay the rent on the first day of each month.",
        "The Tenant shall not keep any animal at the Premises.",
        "The Landlord shall repair the roof and the outer walls.",
    ]

    def script(asked):
        asked.reply["passage"] = 3

    lease = Attachment(name="lease.txt", text="\n".join(rules))
    run, _ = run_scripted(CheckRequest(question="I believe I can have a dog. Get one?", attachments=[lease]), script)
    picked, found, _ = run.result.findings
    assert picked.quote == rules[2]
    assert (found.kind, found.status, found.quote, found.where) == (
        "contradiction",
        "open",
        rules[1],
        "lease.txt, line 2",
    )
    assert run.verdict == "CLEAR"
    assert "no clean bill" in run.result.summary


def test_with_nothing_to_test_the_missing_numbers_are_asked_for():
    run, _ = run_scripted(CheckRequest(question="I have a blog. Should I sell courses?"))
    assert [each.kind for each in run.result.findings] == ["missing_fact"] * 2
    assert run.open_questions == [each.text for each in run.result.findings]


def test_a_third_family_is_asked_when_a_failure_has_had_no_usable_second_reading():
    run, _ = checked(TRIP, {"qwen": [REFUSED, REFUSED], "gemma": [OVER], "mistral": [OVER]})
    assert [(each.status, each.by) for each in run.result.findings] == [("upheld", ["gemma", "mistral"])]


def test_a_name_that_says_it_is_unknown_is_a_gap():
    stay = "We can spend $900. The room is $80 a night."
    said = worked(stay, "room = 80 * unknown_nights\ntotal = room\nlimit = 900").outcome.text
    assert said.startswith("The figure for room is not given")


def test_a_vague_count_is_a_gap_only_where_there_is_a_rate_for_it():
    (test,) = agenda_for("We can spend $900. The room is $80 a night for a few nights, with some friends.", []).tests
    assert "for an unknown number of nights, with some friends" in test.task(0)


def test_an_amount_of_money_is_never_taken_for_a_percentage():
    rise = "Rent goes from $1,600 to $1,880, which I make a rise of 7.5%."
    assert worked(rise, "answer = 1880 - 1600") is None
    assert worked(rise, "rise = 1880 - 1600\nanswer = rise / 1600").outcome.text.endswith("which give 17.5%.")


@pytest.mark.parametrize(
    ("more", "is_marked"),
    [
        ("There is also a cleaning fee.", True),
        ("We will have to hire a generator.", True),
        ("Parking is extra, and the food is $90.", True),
        ("Delivery is not included.", True),
        ("There is no cleaning fee.", False),
        ("There is a cleaning fee. It is $40.", False),
        ("There is a cleaning fee of $40.", False),
        ("They asked for a booking fee, and the booking fee is $15.", False),
        ("There is a cleaning fee, which is $40.", False),
        ("Should we also hire a band?", False),
    ],
)
def test_a_cost_with_no_figure_is_pointed_out_to_the_model(more, is_marked):
    (test,) = agenda_for(f"We can spend $900. The hall is $500. {more}", []).tests
    assert ("(its cost is unknown)" in test.task(0)) is is_marked


@pytest.mark.parametrize(
    ("question", "tested"),
    [
        ("We can spend $900. The hall is $500, and the flowers come to $90.", ["We can spend $900"]),
        (
            "The hall is $500, food is $90, and that comes to $690.",
            ["The hall is $500, food is $90, and that comes to $690."],
        ),
        ("We can spend $900. The hall is $500, so I will also pay a cleaner $90.", ["We can spend $900"]),
        ("Our phone plan has crept up to $68. Another is $41.", []),
        ("They voted me $900 and there isn't a cent more. The hall is $500.", ["They voted me $900"]),
    ],
)
def test_a_plain_price_is_neither_a_result_nor_a_limit(question, tested):
    assert [each.subject for each in agenda_for(question, []).tests] == tested


@pytest.mark.parametrize(("ending", "is_tested"), [("So the band is $250.", False), ("So that leaves $250.", True)])
def test_what_is_left_of_a_budget_answers_only_a_claim_about_what_is_left(ending, is_tested):
    question = f"We can spend $900. The hall is $500 and the food $90. {ending}"
    assert bool(worked(question, "answer = 900 - 500 - 90")) is is_tested


def test_a_question_about_the_example_in_the_prompt_is_not_passed_on():
    def script(asked):
        asked.reply["questions"] = ["How many of the 900 came to a concert?", "How many readers does the blog have?"]

    run, _ = run_scripted(CheckRequest(question="I have a blog. Should I sell courses?"), script)
    assert run.open_questions == ["How many readers does the blog have?"]


def test_a_journey_in_the_afternoon_needs_only_one_pm():
    plan = "I leave at 2 p.m. The drive is an hour and 20 minutes, then 50 minutes on foot. I must be there by 3:45."
    (found,) = agenda_for(plan, []).settled
    assert found.working == "80 + 50 = 130 minutes; there are 105"


def test_the_total_and_the_limit_may_carry_the_name_of_what_they_measure():
    test = agenda_for(TRIP, []).tests[0]
    reply = "Steps:\ntotal_tickets = 25 * 30\ntotal_cost = 400 + total_tickets\nlimit_cost = 1000\nEnd"
    assert "$150 over" in test.work_out(test.form(0).read_prose(reply)["arithmetic"], 0).outcome.text


def test_a_pass_that_leaves_out_a_number_with_no_unit_gets_a_second_look():
    plan = "The truck can carry 1,500 lb. The sand is 1,400 lb, and I am 195. Go?"
    assert [worked(plan, f"total = {each}\nlimit = 1500").may_omit for each in ("1400", "1400 - 195")] == [True, False]


def test_a_translation_that_ran_on_is_not_asked_for_again_but_goes_to_the_next_family():
    def script(asked):
        asked.reply["arithmetic"] = OVER
        return Reply("a = 400\nb = 400\nc = 400", "length") if asked.model == "qwen" else None

    run, author = run_scripted(CheckRequest(question=TRIP), script, (QWEN, GEMMA, MISTRAL))
    assert not any(each.is_retry for each in author.asked)
    assert run.result.flaws[0].by == ["gemma", "mistral"]


JARS = "A shop wants 150 jars. They pay $8 a jar, and each costs me $6 per jar. Labels are $40. So that leaves $260."


def test_the_price_of_one_is_counted_before_it_is_taken_from_the_price_of_many():
    mended = worked(JARS, "takings = 150 * 8\ncost = 6 + 40\nanswer = takings - cost")
    assert (mended.value, "(6 × 150) + 40 = 940 (cost)" in mended.outcome.working) == (260, True)
    assert worked(JARS, "answer = 150 * 8 - 8") is None
    assert not worked(JARS, "answer = 150 * (8 - 6) - 40").fails
    stay = "We can spend $900. The inn is $90 a night for 3 nights, and the hotel $120 a night for one night."
    assert not worked(stay, "total = 90 * 3 + 120\nlimit = 900").fails


def test_a_distance_there_and_back_is_put_so_that_it_is_not_doubled():
    (test,) = agenda_for("It is 300 km there and back, at $0.20 a km. So that comes to $60.", []).tests
    assert "300 km in all" in test.task(0)


def test_a_bad_step_spoils_only_what_rests_on_it():
    assert worked(BILL, "tables = 17\nanswer = 60 * 90").value == 5400
    assert worked(BILL, "guests = 60\nguests = 17\nanswer = guests * 90") is None


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        ("I had 240 orders, and 54 were large. That's 32.5% of them.", ("54 / 240", "54 / 240 * 100")),
        (
            "It is 40% essay and 60% exam. I got 75 and 55, out of 100. So that makes 67 overall.",
            ("75 / 100 * 0.4 + 55 / 100 * 0.6", "75 * 0.4 + 55 * 0.6"),
        ),
    ],
)
def test_a_share_and_the_same_in_hundredths_agree(question, steps):
    one, other = (worked(question, f"answer = {each}") for each in steps)
    assert one.bears_out(other)
    assert one.outcome.text == other.outcome.text


@pytest.mark.parametrize(
    "question",
    [
        "It is $28 an hour, all in, for three hours a day, five days a week.",
        "The wall is 94 inches. I want 3 units, with two that are 38 inches each.",
    ],
)
def test_a_given_length_is_no_claim(question):
    assert not agenda_for(question, []).tests


def test_a_claim_does_not_lack_its_own_hidden_figure_and_days_are_not_money():
    plan = "Help is $28 an hour for 3 hours a day. So that is 5 days a week."
    assert [worked(plan, each) for each in ("days = unknown\nanswer = days * 3", "answer = 28 * 3")] == [None, None]


BAG = "My bag can weigh at most 23 kg. Clothes are 9 kg and gifts 3 kg. {}"


@pytest.mark.parametrize(
    ("more", "is_marked"),
    [
        ("I also want to bring an iron pot.", True),
        ("The last thing to go in is a pot.", True),
        ("I also want to bring a pot, which is 5 kg.", False),
        ("I will not also bring a pot.", False),
    ],
)
def test_a_load_with_no_figure_is_pointed_out_to_the_model(more, is_marked):
    assert ("(its number of kg is unknown)" in agenda_for(BAG.format(more), []).tests[0].task(0)) is is_marked


@pytest.mark.parametrize(("pot", "kind"), [("1", "missing_fact"), ("6.5", "missing_fact"), ("0", "limit")])
def test_a_made_up_figure_for_an_item_is_a_gap(pot, kind):
    steps = f"pot = {pot}\ntotal = 9 + 3 + pot\nlimit = 23"
    assert worked(BAG.format("There is a pot."), steps).outcome.kind == kind


def test_passes_that_are_silent_on_an_item_do_not_dismiss_its_gap():
    gap, silent = "pot = unknown\ntotal = 9 + 3 + pot\nlimit = 23", "total = 9 + 3\nlimit = 23"
    run, _ = checked(BAG.format("There is a pot."), {"qwen": [gap, silent], "gemma": [silent]})
    assert (run.verdict, [each.status for each in run.result.findings], run.result.passed) == ("CLEAR", ["open"], [])


def test_days_of_any_kind_count_against_days_but_a_week_has_not_seven_working_ones():
    (test,) = agenda_for("I have 14 vacation days. Moving takes 5 working days, plus some working days.", []).tests
    assert (test.amounts, "an unknown number of working days" in test.task(0)) == ({5}, True)
    (test,) = agenda_for("I have 12 working days. The trip is 2 weeks, and packing 1 day.", []).tests
    assert "2 weeks" in test.task(0)


@pytest.mark.parametrize("rest", ["55 minutes including the encore", "55 minutes including a 5-minute encore"])
def test_a_length_that_includes_something_still_counts(rest):
    plan = f"We must end by 21:00. We begin at 19:15. It is 45 minutes, then a 25-minute break, then {rest}."
    assert agenda_for(plan, []).settled[0].working == "45 + 25 + 55 = 125 minutes; there are 105"


def test_minutes_after_an_hour_need_no_unit():
    (test,) = agenda_for("We have at most six hours. It is 1 hour 40 to the bay, then 45 minutes on foot.", []).tests
    assert "at most 360 minutes. It is 100 minutes to the bay, then 45 minutes on foot." in test.task(0)
    plan = "I must be there by 13:00. I would take the 11:10 train. It takes 1 hour 35, and the bus 20 minutes."
    assert agenda_for(plan, []).settled[0].working == "95 + 20 = 115 minutes; there are 110"


@pytest.mark.parametrize(("other", "status"), [("14 + 34", "dismissed"), ("14 * 34 - 20", "open")])
def test_a_reading_that_hits_the_figure_dismisses_a_lone_failure_unless_that_counted_more(other, status):
    books = "We need 14 books at $34 each, and I have a $20 voucher. So that comes to $476."
    run, _ = checked(books, {"qwen": [f"answer = {other}", REFUSED], "gemma": ["answer = 14 * 34"]})
    assert [each.status for each in run.result.findings] == [status]


def test_costs_are_not_added_to_what_must_be_left_after_them():
    plan = "I must keep at least $100 after costs. I have 16 pupils at $13 each, and the room is $160."
    assert worked(plan, "total = 16 * 13 + 160\nlimit = 100") is None
    assert "$52 short" in worked(plan, "total = 16 * 13 - 160\nlimit = 100").outcome.text


@pytest.mark.parametrize(
    ("rest", "total", "is_used"),
    [
        ("Two bikes cost $700 each. Which should I buy?", "700 * 2", False),
        ("I am torn between a bike at $700 and one at $650.", "700 + 650", False),
        ("I am torn between a bike at $1,200 and one at $1,100.", "1200 + 1100", False),
        ("Two bikes cost $700 each. Should I buy both?", "700 * 2", True),
        ("Either bike is $800, and a trailer is $300. Which should I buy?", "800 + 300", True),
        ("Either hotel is $400 a night, for 3 nights. Which should I book?", "400 * 3", True),
        ("Either hotel is $600 a night, for 2 nights. Which should I book?", "600 * 2", True),
    ],
)
def test_the_things_to_choose_between_are_not_added_up(rest, total, is_used):
    assert bool(worked(f"My budget is $1,000. {rest}", f"total = {total}\nlimit = 1000")) == is_used


@pytest.mark.parametrize(("plan", "is_asked"), [("take the post", False), ("go freelance", True)])
def test_only_someone_who_would_work_alone_is_asked_about_clients(plan, is_asked):
    def script(asked):
        asked.reply["questions"] = [
            "How many clients have agreed to hire you, and for what pay?",
            "What would you earn in a year?",
        ]

    run, _ = run_scripted(CheckRequest(question=f"Should I resign and {plan}?"), script)
    assert len(run.open_questions) == 1 + is_asked


@pytest.mark.parametrize(("height", "fails"), [(230, True), (190, False)])
def test_code_takes_one_of_two_things_to_choose_between(height, fails):
    plan = (
        f"We like two wardrobes at $600 each, and can spend $900. The ceiling is at most 220 cm. Each is {height} cm."
    )
    price, size = agenda_for(f"{plan} Which should we buy?", []).tests
    assert price.by_code() is None
    assert (size.by_code() and size.by_code().value) == (-10 if fails else None)
    assert agenda_for(f"{plan} Should we buy them?", []).tests[0].by_code().value == -300


@pytest.mark.parametrize(("models", "is_alone"), [([QWEN], True), ([QWEN, GEMMA], False)])
def test_a_model_is_said_to_sit_alone_only_if_no_other_is_named(models, is_alone):
    run, _ = checked(TRIP, {"qwen": [OVER, OVER], "gemma": [REFUSED]}, models)
    (said,) = (block.text for block in run_document(run) if block.label in ("Model", "Models"))
    assert run.independence == "methods"
    assert ("sat alone" in said, "no second opinion" in said) == (is_alone, not is_alone)


@pytest.mark.parametrize(("second", "is_confirmed"), [(OVER, True), (WILD, False)])
def test_a_flaw_that_only_one_model_found_says_so(second, is_confirmed):
    run, _ = checked(TRIP, {"qwen": [OVER, OVER], "gemma": [second]})
    page = " ".join(block.text for block in run_document(run))
    assert (run.verdict, run.independence) == ("HOLD", "families" if is_confirmed else "methods")
    assert ("two independent readings" in page, "no other model confirmed" in page) == (is_confirmed, not is_confirmed)


@pytest.mark.parametrize(
    ("cleaning", "said"), [(34, "154 minutes, which is 34 minutes"), (30, "2.5 hours, which is 0.5 hours")]
)
def test_an_awkward_fraction_is_given_in_the_smaller_unit(cleaning, said):
    question = f"We have the hall for at most 2 hours. The play is 120 minutes and cleaning is {cleaning} minutes. Go?"
    assert said in worked(question, f"total = 120 + {cleaning}\nlimit = 120").outcome.text


def test_a_heading_is_not_offered_as_a_governing_passage():
    lines = ["Terms for keeping a dog at the flat", "Tenants must not keep a dog at the flat"]
    lookup = agenda_for(
        "I believe I can keep a dog at the flat.", [Attachment(name="t.txt", text="\n".join(lines))]
    ).lookup
    assert [each.text for each in lookup.passages] == lines[1:]
