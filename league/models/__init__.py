from .draws import Clock, Draw, Fixture, FixtureMatch, Slot
from .entrants import Absence, Entrant, EntrantPlayer
from .hall import Announcement, SignUp
from .outcomes import Forfeit, Outcome, Penalty
from .sides import Pair, Team, TeamPlayer
from .tournaments import Tournament
from .uploads import Upload

__all__ = [
    "Absence",
    "Announcement",
    "Clock",
    "Draw",
    "Entrant",
    "EntrantPlayer",
    "Fixture",
    "FixtureMatch",
    "Forfeit",
    "Outcome",
    "Pair",
    "Penalty",
    "SignUp",
    "Slot",
    "Team",
    "TeamPlayer",
    "Tournament",
    "Upload",
]
