"""Taking a whole paper sheet at the desk."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubs.actors import Actor
from clubs.errors import Conflict, Refused
from matches.engine import PaperLine, Sheet, follow_paper
from matches.models import Match

from .changes import change_match, work_out
from .sheets import confirm_sheet, report_round


def enter_paper(
    match_id: int, lines: Sequence[PaperLine], *, by: Actor, points: Sequence[int] = (), time_ran_out: bool = False
) -> None:
    """All of its rounds or none. Any that phones have sent already must agree with it, as must final `points`."""

    def enter(match: Match) -> None:
        paper, stored = follow_paper(Sheet(match.rules, match.table), lines, time_ran_out=time_ran_out), match.sheet()
        if points and tuple(points) != paper.totals:
            said = {"sum": "–".join(map(str, paper.totals)), "written": "–".join(map(str, points))}
            raise Refused("wrong_total", _("The rounds add up to %(sum)s, not %(written)s.") % said, "points")
        if match.result == paper.totals:
            return
        if match.status not in Match.IN_PLAY:
            raise Conflict("match_closed", _("This match is closed, with another result. An organiser can correct it."))
        if (totals := match.live_totals()) and tuple(totals.points or ()) != paper.totals:
            message = _("The sheet stands at %(score)s. An organiser can put other totals in its place, with a reason.")
            raise Conflict("totals_contradict_sheet", message % {"score": "–".join(map(str, totals.points or ()))})
        for number, entry in enumerate(stored.entries, 1):
            line = lines[number - 1] if number <= len(lines) else None
            if line is None or (line.winner, line.points) != (entry.score.winner, entry.score.points):
                message = _("Line %(number)d: that round was reported differently. An organiser can correct it.")
                raise Conflict("paper_differs", message % {"number": number})
        # The paper says when time ran out. The hall's clock has usually moved on by now.
        last = stored.next_number + len(lines) - len(stored.entries) - 1
        match.deadline, match.time_round = None, last if time_ran_out else None
        work_out(match)
        for line in lines[len(stored.entries) :]:
            report_round(match.pk, line.report, by=by)
        confirm_sheet(match.pk, by=by)

    change_match(match_id, enter, with_group=True)
