"""What a win, a bye or a forfeit is worth. These are the organiser's settings."""

from dataclasses import dataclass
from enum import StrEnum


class ByeCounts(StrEnum):
    WIN = "win"
    TIE = "tie"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Scoring:
    """A score left as None follows from the target."""

    win: int = 3
    tie: int = 1
    loss: int = 0
    forfeit: int = 0
    """Table points for the side that stayed away."""
    margin: int | None = None
    margin_bonus: int = 0
    """Table points for each match that is won by `margin` or more."""
    nil_bonus: int = 0
    """Table points for each match that is won to nil."""
    places_of_four: tuple[int, ...] = (6, 4, 2, 0)
    places_of_three: tuple[int, ...] = (6, 3, 0)
    capped: bool = False
    """Whether effectiveness ignores points beyond the target."""
    bye: ByeCounts = ByeCounts.WIN
    bye_for: int | None = None
    bye_against: int | None = None
    forfeit_against: int | None = None
    walkover_for: int | None = None

    def bye_score(self, target: int) -> tuple[int, int]:
        if self.bye is ByeCounts.NOTHING:
            return 0, 0
        usual_against = target - target // 2 if self.bye is ByeCounts.WIN else _or(self.bye_for, target)
        return _or(self.bye_for, target), _or(self.bye_against, usual_against)

    def forfeit_score(self, target: int) -> tuple[int, int]:
        return 0, _or(self.forfeit_against, target)

    def walkover_score(self, target: int) -> tuple[int, int]:
        return _or(self.walkover_for, target // 2), 0


def _or(chosen: int | None, usual: int) -> int:
    return usual if chosen is None else chosen
