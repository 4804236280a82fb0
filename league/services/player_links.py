"""Each player's one private link for a whole tournament, and each captain's."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from clubs.models import Link
from clubs.services import links
from league.models import Entrant, EntrantPlayer, FixtureMatch
from matches.services.links import live_links, replace_link

from .changing import changing, note_in


def player_links(member_ids: Iterable[int]) -> QuerySet[Link]:
    return links.live_links([Link.Scope.PLAYER], member_ids)


def issue_player_links(club_id: int, members: Iterable[EntrantPlayer]) -> None:
    Link.objects.bulk_create(Link(club_id=club_id, scope=Link.Scope.PLAYER, subject_id=one.pk) for one in members)


def replace_sheet_link(leg: FixtureMatch, side: int) -> Link:
    """The tournament gets a new version, since its players' own pages lead to the sheet."""
    with changing(leg.fixture.tournament, keep_draft=True, even_if_closed=True):
        return replace_link(leg.match, side)


def replace_player_link(member: EntrantPlayer) -> Link:
    """It led to their side's sheets, and those lead on to later ones, so all of these are replaced with it."""
    with changing(member.tournament, keep_draft=True, even_if_closed=True):
        for seat in member.player.seats.filter(match__group=member.tournament.group_id).select_related("match"):
            links.replace(live_links([seat.match_id]).filter(side=seat.match.table.side_of(seat.number)))
        note_in(member.tournament, gettext_noop("Replaced the private link of %(name)s"), name=member.player.name)
        return links.replace(player_links([member.pk]))


def captain_links(entrant_ids: Iterable[int]) -> QuerySet[Link]:
    return links.live_links([Link.Scope.CAPTAIN], entrant_ids)


def issue_captain_links(club_id: int, teams: Iterable[Entrant]) -> None:
    Link.objects.bulk_create(Link(club_id=club_id, scope=Link.Scope.CAPTAIN, subject_id=one.pk) for one in teams)


@transaction.atomic
def replace_captain_link(team: Entrant) -> Link:
    note_in(team.tournament, gettext_noop("Replaced the captain's link of %(name)s"), name=str(team))
    return links.replace(captain_links([team.pk]))
