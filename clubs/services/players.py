from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.errors import Conflict
from clubs.models import Club, Player
from clubs.text import clean_text

from .history import listed, note


@transaction.atomic
def save_players(club: Club, players: Sequence[Player]) -> list[Player]:
    """Add those that are new and update the others, all or nothing. Two players may share a name, but not an id."""
    for player in players:
        player.club, player.name = club, clean_text(player.name)
        player.external_id = clean_text(player.external_id, field="external_id", required=False)
    new, known = [player for player in players if not player.pk], [player for player in players if player.pk]
    try:
        with transaction.atomic():
            for player in known:
                player.save(update_fields=["name", "email", "external_id"])
            Player.objects.bulk_create(new)
    except IntegrityError as error:
        raise Conflict("external_id_taken", _("Another player has that id."), "external_id") from error
    if new:
        note(club.pk, gettext_noop("Added to the club: %(names)s"), names=listed(new))
    if known:
        note(club.pk, gettext_noop("Changed the details of %(names)s"), names=listed(known))
    return list(players)


def create_players(club: Club, names: Iterable[str]) -> list[Player]:
    return save_players(club, [Player(name=name) for name in names])


def create_player(club: Club, name: str) -> Player:
    return create_players(club, [name])[0]
