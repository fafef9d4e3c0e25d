"""Which reviewer reads which reports."""

FEWEST_TO_CHALLENGE = 3
FEWEST_FOR_SKEPTIC = 4


def rotation(reports: int) -> list[list[int]]:
    if reports < FEWEST_TO_CHALLENGE:
        return []
    return [[(2 * reviewer + offset) % reports for offset in range(3)] for reviewer in range((reports + 1) // 2)]
