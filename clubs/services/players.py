from collections.abc import Iterable

from django.utils.translation import gettext_noop

from clubs.models import Club, Player
from clubs.text import clean_text

from .history import listed, note


def create_players(club: Club, people: Iterable[tuple[str, str]]) -> list[Player]:
    """Add each (name, e-mail), all or nothing. Two players may share a name."""
    players = Player.objects.bulk_create(
        [Player(club=club, name=clean_text(name), email=email) for name, email in people]
    )
    if players:
        note(club.pk, gettext_noop("Added to the club: %(names)s"), names=listed(players))
    return players


def create_player(club: Club, name: str, email: str = "") -> Player:
    return create_players(club, [(name, email)])[0]


def update_player(player: Player, *, name: str, email: str) -> Player:
    player.name, player.email = clean_text(name), email
    player.save(update_fields=["name", "email"])
    note(player.club_id, gettext_noop("Changed the details of %(name)s"), name=player.name)
    return player
