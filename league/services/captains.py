"""What a team's captain does: name the line-up, report the night's matches, and confirm the other captain's report."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from clubs.actors import Actor, ActorKind
from clubs.errors import Conflict, Refused
from clubs.models import Player
from league.models import Entrant, Fixture, FixtureMatch
from matches.models import Match
from matches.services.sheets import confirm_sheet, enter_totals

from .changing import locked
from .line_ups import name_line_up

Score = tuple[int, ...]
"""The captain's own side first."""


@dataclass(frozen=True)
class Handed:
    """What a captain sends about one match of the night."""

    number: int
    players: Sequence[Player] = ()
    score: Score | None = None
    seen: Score | None = None
    """The score that stood when their page was opened."""
    time_ran_out: bool = False


def side_in(leg: FixtureMatch, entrant: Entrant) -> int:
    return leg.entrants.index([entrant.pk]) + 1


def own_side_first(points: Sequence[int] | None, side: int) -> Score | None:
    return tuple(points if side == 1 else points[::-1]) if points else None


def hand_in(entrant: Entrant, fixture: Fixture, lines: Sequence[Handed], *, confirm: bool = False) -> None:
    """All of it or nothing. A score that differs from the other captain's takes its place, for them to confirm."""
    with locked(entrant.tournament):
        for line in lines:
            leg = fixture.legs.filter(number=line.number, discarded=False).first()
            if leg is None or [entrant.pk] not in leg.entrants:
                raise Conflict("match_gone", _("This match is no longer part of the draw."))
            leg.match = Match.objects.select_for_update().get(pk=leg.match_id)  # Or a table's phone could change it.
            by = Actor(ActorKind.SIDE, _("The captain of %(team)s") % {"team": entrant}, side_in(leg, entrant))
            try:
                _line_up(leg, line, by)
                _score(leg.match, line, by, confirm=confirm)
            except Refused as refused:
                field = "player" if refused.field == "players" else "ours"
                raise type(refused)(refused.code, refused.message, f"{field}_{line.number}") from refused


def _line_up(leg: FixtureMatch, line: Handed, by: Actor) -> None:
    assert by.side
    seated = leg.match.seats.filter(number__in=leg.match.table.seats_of(by.side)).values_list("player", flat=True)
    is_named = by.side in leg.named_sides
    if not line.players or (is_named and list(seated) == [player.pk for player in line.players]):
        return
    if is_named and leg.match.status not in Match.IN_PLAY:
        raise Conflict("desk_only", _("This result is final. Only the organiser can change it now."), "players")
    name_line_up(leg, by.side, line.players, by=by)


def _score(match: Match, line: Handed, by: Actor, *, confirm: bool) -> None:
    assert by.side
    standing = own_side_first(match.points, by.side)
    if line.score is None or (line.score == line.seen and not confirm):
        return
    if line.score == standing:
        if match.status == Match.Status.UNCONFIRMED and match.may_confirm(by):
            confirm_sheet(match.pk, by=by)
    elif standing != line.seen:
        message = _("This has just been reported as %(score)s. Check it, and send yours again if that is wrong.")
        raise Conflict("stale", message % {"score": "–".join(map(str, standing or (0, 0)))})
    else:
        points, reason = own_side_first(line.score, by.side) or (), _("Reported by the captain") if standing else ""
        enter_totals(match.pk, points, by=by, time_ran_out=line.time_ran_out, reason=reason)
