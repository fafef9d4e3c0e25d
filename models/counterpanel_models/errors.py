"""Errors meant for people: one or two sentences, cause then remedy."""


class CounterpanelError(Exception):
    """Something could not be finished."""


class InputError(CounterpanelError):
    """What was asked for cannot be run as given."""


class Cancelled(CounterpanelError):
    """The user stopped the work or declined its plan."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
