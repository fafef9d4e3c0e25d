"""A question about a finished run, and its answer."""

from pydantic import BaseModel

from counterpanel_engine.figures.marks import Figure


class Quote(BaseModel):
    text: str
    where: str


class FollowUp(BaseModel):
    question: str
    answer: str
    quotes: list[Quote]
    """Code found each in the run's record or in the user's files."""
    figures: list[Figure] = []
    model: str
    asked_at: str

    @property
    def caveat(self) -> str:
        unquoted = " It quotes nothing, so it may not come from this run." * (not self.quotes)
        return f"One model, {self.model}, answered. Nobody challenged it, and it changes no verdict.{unquoted}"
