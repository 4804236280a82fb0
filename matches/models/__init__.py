from .exhibitions import Exhibition, ExhibitionSchedule
from .matches import Match, MatchGroup, Seat, Setting
from .records import Round, Totals

__all__ = ["Exhibition", "ExhibitionSchedule", "Match", "MatchGroup", "Round", "Seat", "Setting", "Totals"]
