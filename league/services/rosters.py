"""Editing a team while it plays in a season."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.errors import Refused
from clubs.models import Player
from league.models import Team, Tournament

from .line_ups import add_player, drop_player
from .player_links import replace_captain_link
from .sides import save_team


@transaction.atomic
def edit_team(team: Team, *, name: str, players: Sequence[Player], captain: Player | None) -> Team:
    """The new roster is who is eligible in the seasons that it is playing. A new captain gets a new link."""
    if captain and captain not in players:
        raise Refused("not_a_member", _("The captain has to be on the roster."), "captain")
    before = Team.objects.filter(pk=team.pk).values_list("captain", flat=True).first()
    team.captain = captain
    playing = team.entrants.exclude(tournament__status=Tournament.Status.FINISHED) if team.pk else ()
    for entrant in playing:
        if entrant.tournament.season and not entrant.tournament.season.closed_at:
            eligible = [member.player for member in entrant.members.all()]
            for player in dict.fromkeys(players):
                if player not in eligible:
                    add_player(entrant, player)
            for player in eligible:
                if player not in players:
                    drop_player(entrant, player)
        if before not in (None, team.captain_id):
            replace_captain_link(entrant)
    return save_team(team, name=name, players=players)
