"""Scoring every sheet again. What the archive says that it comes to has to agree."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext as _

from matches.engine import Rules, Sheet, Table, check_round, check_totals
from matches.models import Dispute, Match, Round, Seat, Totals

from .checking import counts_from_one, grouped
from .declaring import Faulty, Rows, blaming, fault

Status = Match.Status
Agree = Callable[[Match | Round, str, object], None]
"""Is given a row, a column, and what that column should hold."""


def check_sheets(rows: Rows, agree: Agree | None = None) -> None:
    agree = agree or _agree
    seats, rounds, totals, disputes = (grouped(rows, model, "match_id") for model in (Seat, Round, Totals, Dispute))
    for pk, match in rows[Match].items():
        with blaming(Match, pk):
            sheet = _rescored(match, rounds[pk], agree)
            for entered in totals[pk]:
                if not entered.is_void:
                    with blaming(Totals, entered.pk):
                        check_totals(sheet.rules, sheet.table, entered.points, time_ran_out=entered.time_ran_out)
            _check_seats(match, seats[pk], has_records=bool(rounds[pk] or totals[pk]))
            _check_disputes(match, disputes[pk], agree)
            _check_result(match, sheet, totals[pk][-1].points if totals[pk] else None, agree)


def _rescored(match: Match, rounds: list[Round], agree: Agree) -> Sheet:
    rules, table, revisions, latest = match.rules, match.table, Counter[int](), {}
    for round_ in sorted(rounds, key=lambda one: (one.number, one.revision)):
        revisions[round_.number] += 1
        with blaming(Round, round_.pk):
            if (round_.number, round_.revision) != (len(revisions), revisions[round_.number]):
                raise fault(_("A match's rounds, and each round's revisions, count from 1 without a gap."))
            _check_round(rules, table, round_, agree)
        latest[round_.number] = round_
    return Sheet(rules, table, tuple(one.entry for one in latest.values() if not one.is_void), match.time_round)


def _check_round(rules: Rules, table: Table, round_: Round, agree: Agree) -> None:
    if round_.opener not in (None, *table.seats):
        raise fault(_("The table has no such seat."), "opener")
    found: dict[str, object] = {"winner": None, "winning_seat": None, "points": 0, "ending": ""}
    if not round_.is_void:
        report = round_.report
        checked = check_round(
            rules, table, replace(report, number=round_.number, opener=report.opener or round_.opener)
        )
        found = {name: getattr(checked.score, name) or nothing for name, nothing in found.items()}
        found["opener"] = checked.opener
    for name, value in found.items():
        agree(round_, name, value)


def _check_seats(match: Match, seats: list[Seat], *, has_records: bool) -> None:
    if seats and not (len(seats) == match.players and counts_from_one(seat.number for seat in seats)):
        raise fault(_("Its seats have to go from 1 to %(last)d.") % {"last": match.players})
    if match.status != Status.CANCELLED and bool(seats) == (match.status == Status.WAITING):
        raise fault(_("A match is waiting until it has seats, and no longer."), "status")
    if has_records and not (seats and match.started_at):
        raise fault(_("Something is on its sheet, so it needs seats and a time at which it started."))


def _check_disputes(match: Match, disputes: list[Dispute], agree: Agree) -> None:
    sides = (None, *match.table.sides)
    if match.ended_by not in sides:
        raise fault(_("The table has no such side."), "ended_by")
    for dispute in disputes:
        if dispute.side not in sides:
            raise Faulty(Dispute, dispute.pk, _("The table has no such side."), "side")
    agree(match, "disputed", any(dispute.closed_at is None for dispute in disputes))


def _check_result(match: Match, sheet: Sheet, totals: list[int] | None, agree: Agree) -> None:
    points = totals or (list(sheet.totals) if sheet.entries else None)
    agree(match, "points", points)
    if not (totals or sheet.is_over):
        fitting = [Status.WAITING, Status.OPEN]
    elif match.disputed:
        fitting = [Status.DISPUTED]
    else:
        fitting = [Status.FINISHED if match.finished_at else Status.UNCONFIRMED]
    if match.status not in (*fitting, Status.CANCELLED):
        agree(match, "status", fitting[-1].value)
    if Status.FINISHED not in fitting:
        agree(match, "finished_at", None)
    agree(match, "winner", points.index(max(points)) + 1 if points and match.status == Status.FINISHED else None)


def _agree(row: Match | Round, name: str, found: object) -> None:
    if getattr(row, name) != found:
        message = _("The archive says %(said).40s, but what was reported comes to %(found)s.")
        raise fault(message % {"said": getattr(row, name), "found": found}, name)
