from collections.abc import Iterable

from clubs.models import Club, Player
from clubs.text import clean_text


def create_players(club: Club, people: Iterable[tuple[str, str]]) -> list[Player]:
    """Add each (name, e-mail), all or nothing. Two players may share a name."""
    return Player.objects.bulk_create([Player(club=club, name=clean_text(name), email=email) for name, email in people])


def create_player(club: Club, name: str, email: str = "") -> Player:
    return create_players(club, [(name, email)])[0]


def update_player(player: Player, *, name: str, email: str) -> Player:
    player.name, player.email = clean_text(name), email
    player.save(update_fields=["name", "email"])
    return player
