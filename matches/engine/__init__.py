"""The rules of dominoes as a library, with no web framework in it. docs/rules.md is its manual."""

from .checking import CheckedRound, answer, check_round
from .explaining import explain
from .notices import Notice, Refusal
from .paper import PaperLine, follow_paper
from .play import Position, Turn, deal, replay
from .reports import UNSAID, Level, RoundReport, read_report, read_setting
from .rules import EXPRESS, FEDERATION, LATIN, PRESETS, Preset, Rules, read_rules
from .scoring import Ending, Score
from .sheet import Entry, Line, OutOfStep, Sheet, check_totals
from .table import Table
from .tiles import FULL_SET, Hand, Move, Tile, read_tile

__all__ = [
    "EXPRESS",
    "FEDERATION",
    "FULL_SET",
    "LATIN",
    "PRESETS",
    "UNSAID",
    "CheckedRound",
    "Ending",
    "Entry",
    "Hand",
    "Level",
    "Line",
    "Move",
    "Notice",
    "OutOfStep",
    "PaperLine",
    "Position",
    "Preset",
    "Refusal",
    "RoundReport",
    "Rules",
    "Score",
    "Sheet",
    "Table",
    "Tile",
    "Turn",
    "answer",
    "check_round",
    "check_totals",
    "deal",
    "explain",
    "follow_paper",
    "read_report",
    "read_rules",
    "read_setting",
    "read_tile",
    "replay",
]
