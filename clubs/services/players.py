from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.errors import Conflict
from clubs.events import players_relabelled
from clubs.models import Club, Player
from clubs.models.players import new_handle
from clubs.text import clean_text

from .history import listed, note

_DETAILS = ("name", "email", "external_id", "hidden")


@transaction.atomic
def save_players(club: Club, players: Sequence[Player]) -> list[Player]:
    """Add those that are new and update the others, all or nothing. Two players may share a name, but not an id."""
    for player in players:
        player.club, player.name = club, clean_text(player.name)
        player.external_id = clean_text(player.external_id, field="external_id", required=False)
    new, known = [player for player in players if not player.pk], [player for player in players if player.pk]
    if known or any(player.hidden for player in new):
        Club.objects.select_for_update(no_key=True).get(pk=club.pk)
    stored = Player.objects.in_bulk([player.pk for player in known])
    for player in known:
        _carry_over(player, stored.get(player.pk))
    _give_aliases(club, [player for player in players if player.hidden])
    try:
        with transaction.atomic():
            for player in known:
                player.save(update_fields=[*_DETAILS, "alias", "former_names"])
            Player.objects.bulk_create(new)
    except IntegrityError as error:
        raise Conflict("external_id_taken", _("Another player has that id."), "external_id") from error
    if new:
        note(club.pk, gettext_noop("Added to the club: %(names)s"), names=listed(new))
    if known:
        note(club.pk, gettext_noop("Changed the details of %(names)s"), names=listed(known))
    if hid := [player for player in known if player.hidden > stored[player.pk].hidden]:
        note(club.pk, gettext_noop("Hid from public pages: %(names)s"), names=listed(hid))
    if shown := [player for player in known if player.hidden < stored[player.pk].hidden]:
        note(club.pk, gettext_noop("Showed on public pages again: %(names)s"), names=listed(shown))
    if relabelled := [*hid, *shown, *(player for player in known if player.name != stored[player.pk].name)]:
        players_relabelled.send(Player, players=relabelled)
    return list(players)


def _carry_over(player: Player, stored: Player | None) -> None:
    if stored is None:
        raise Conflict("player_gone", _("%(name)s is no longer in the club.") % {"name": player.name})
    if stored.anonymised and any(getattr(player, name) != getattr(stored, name) for name in _DETAILS):
        raise Conflict("anonymised", _("%(name)s has been anonymised, and can't be changed.") % {"name": stored.name})
    player.alias = stored.alias
    player.former_names = sorted({*stored.names, *player.former_names} - {player.name})


def _give_aliases(club: Club, players: Sequence[Player]) -> None:
    """Under the club's lock. They count up in the order of hiding, so they say nothing of a name or an id."""
    if wanting := [player for player in players if player.alias is None]:
        last = club.players.aggregate(last=Max("alias"))["last"] or 0
        for alias, player in enumerate(wanting, last + 1):
            player.alias = alias


def erase_details(player: Player) -> None:
    """The part of anonymising that is in the player's own row. The caller holds the club's lock."""
    _give_aliases(player.club, [player])
    player.name = _("Anonymous %(number)d") % {"number": player.alias}
    player.email, player.external_id, player.former_names, player.handle = "", "", [], new_handle()
    player.hidden = player.anonymised = True
    player.save()
    players_relabelled.send(Player, players=[player])


def create_players(club: Club, names: Iterable[str]) -> list[Player]:
    return save_players(club, [Player(name=name) for name in names])


def create_player(club: Club, name: str) -> Player:
    return create_players(club, [name])[0]
