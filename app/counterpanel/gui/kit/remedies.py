"""The remedies, in terms of the window's pages and buttons."""

from counterpanel_models.errors import Remedy, Wording

WORDING: Wording = {
    Remedy.GET_A_MODEL: "Get one on the Models page.",
    Remedy.GET_SMALL_KIT: "Or, for three smaller models, enter {kit} under “Get models” on the Models page.",
    Remedy.SEE_MODELS: "See the Models page.",
    Remedy.SEE_PROVIDERS: "See the Models page.",
    Remedy.ADD_PROVIDER: "Add it on the Models page.",
    Remedy.GIVE_COMMAND: "Give it in the box for it.",
    Remedy.CHOOSE_FILE: "Choose one in the box for a file: {files}.",
    Remedy.CHOOSE_ANOTHER_FILE: "Choose another in the box for a file.",
    Remedy.RETRY_OR_USE_OWN_MODEL: "Try again, or change the seats.",
    Remedy.FETCH_STARTER: "Turn off “Stay offline” in Settings to fetch it.",
    Remedy.CHANGE_DEFAULT_PANEL: "Change the models, or the default panel in Settings.",
    Remedy.RESTORE_MODEL: "Make the run's model available again, or change the seats.",
    Remedy.RESEAT_OR_RERUN: "Change the seats, or run it again.",
    Remedy.FREE_DISK_AND_RESUME: "Check the disk's free space, then go on with “Resume”.",
    Remedy.GIVE_TESTS: "Give them under “More options”.",
    Remedy.END_WITH_ANSWER: (
        "End it with a line such as 'Answer: 42' or, if the answer is no number, say what it is under “More options”."
    ),
    Remedy.STATE_CONSTRAINT: "State it under “More options”.",
    Remedy.CHOOSE_FULL_ROUTE: "To run it anyway, choose “Work it again” under “More options”.",
}
