"""Checking a paper sheet, line by line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .notices import Refusal
from .reports import RoundReport
from .sheet import Sheet


@dataclass(frozen=True)
class PaperLine:
    """One round: the side that won it, or None; its points; and that side's running total, if one was written."""

    winner: int | None
    points: int
    total: int | None = None

    @property
    def report(self) -> RoundReport:
        return RoundReport(winner=self.winner, points=self.points)


def follow_paper(empty: Sheet, lines: Sequence[PaperLine], *, time_ran_out: bool = False) -> Sheet:
    """The finished sheet, or a Refusal whose `line` is the first that is wrong."""
    sheet = replace(empty, time_round=len(lines) if time_ran_out else None)
    for number, line in enumerate(lines, 1):
        try:
            sheet = sheet.add(line.report)
            _check_sum(sheet, line)
        except Refusal as refusal:
            refusal.line = number
            raise
    if not sheet.is_over:
        sentence = "These rounds end at {score}, and nobody has reached {target}. If time ran out, say so."
        if time_ran_out:
            sentence = "These rounds end level at {score}, so one more has to be played."
        raise Refusal("sheet_not_over", sentence, score="–".join(map(str, sheet.totals)), target=sheet.rules.target)
    return sheet


def _check_sum(sheet: Sheet, line: PaperLine) -> None:
    if line.winner and line.total not in (None, total := sheet.totals[line.winner - 1]):
        raise Refusal(
            "wrong_sum",
            "{before} + {points} is {total}, not {written}.",
            before=total - line.points,
            points=line.points,
            total=total,
            written=line.total,
        )
