from .draws import Draw, Fixture, FixtureMatch, Slot
from .entrants import Absence, Entrant, EntrantPlayer
from .outcomes import Forfeit, Outcome
from .sides import Pair, Team, TeamPlayer
from .tournaments import Tournament

__all__ = [
    "Absence",
    "Draw",
    "Entrant",
    "EntrantPlayer",
    "Fixture",
    "FixtureMatch",
    "Forfeit",
    "Outcome",
    "Pair",
    "Slot",
    "Team",
    "TeamPlayer",
    "Tournament",
]
