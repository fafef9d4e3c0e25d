"""What a protocol's result adds to a report."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from counterpanel_engine.reports.blocks import Blocks
from counterpanel_engine.reports.page_one import Part


class Layout(ABC):
    says_who_sat = False
    """Its summary names the models already."""

    def rule(self) -> Blocks:
        """Why it ended as it did. It stands under the title."""
        return iter(())

    @abstractmethod
    def summary(self) -> Iterator[Part]: ...

    def seats(self) -> Blocks:
        return iter(())

    def record(self) -> Blocks:
        return iter(())

    def closing(self) -> Blocks:
        return iter(())
