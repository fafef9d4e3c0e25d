"""The remedies, in terms of tools and their arguments, and of what only the user can do."""

from counterpanel_models.errors import Remedy, Wording

_START_ANEW = "Start a new run."

WORDING: Wording = {
    Remedy.GET_A_MODEL: "This server downloads nothing. Ask the user to run `counterpanel models pull kit`.",
    Remedy.GET_ANOTHER_MODEL: "Name another in `models`.",
    Remedy.FETCH_STARTER: "Ask the user to run `counterpanel models pull starter`.",
    Remedy.ADD_PROVIDER: "Only the user can add one.",
    Remedy.CHANGE_DEFAULT_PANEL: "Name others in `models`, or ask the user to change it.",
    Remedy.SEE_RUNS: "Find its id with `search`.",
    Remedy.RESTORE_MODEL: _START_ANEW,
    Remedy.RERUN: "Call `result` to read it.",
    Remedy.RESEAT_OR_RERUN: "Start a new run with other `models`.",
    Remedy.KEEP_MODELS_OR_RERUN: _START_ANEW,
    Remedy.GIVE_TESTS: "Give them in `tests`.",
    Remedy.END_WITH_ANSWER: "End it with a line such as 'Answer: 42' or, if the answer is no number, give `shape`.",
    Remedy.STATE_CONSTRAINT: "State it in `constraints`.",
    Remedy.CHOOSE_FULL_ROUTE: "To check it anyway, start it again with `route` full.",
}
