from .exhibitions import Exhibition, ExhibitionSchedule
from .matches import Match, MatchGroup, Seat, Setting
from .records import Dispute, Round, Totals

__all__ = ["Dispute", "Exhibition", "ExhibitionSchedule", "Match", "MatchGroup", "Round", "Seat", "Setting", "Totals"]
