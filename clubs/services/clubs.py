from functools import cache
from zoneinfo import available_timezones

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.errors import Conflict, Refused
from clubs.models import Club, Installation, Membership, User
from clubs.text import clean_text


@cache
def time_zones() -> list[str]:
    return ["UTC", *sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))]


@transaction.atomic
def create_club(name: str, *, organiser: User, time_zone: str = "UTC", is_demo: bool = False) -> Club:
    club = update_club(Club(is_demo=is_demo), name=name, time_zone=time_zone)
    Membership.objects.create(club=club, user=organiser)
    return club


def update_club(club: Club, *, name: str, time_zone: str) -> Club:
    if time_zone not in time_zones():
        raise Refused("unknown_time_zone", _("Choose a time zone such as America/Santo_Domingo."), "time_zone")
    club.name, club.time_zone = clean_text(name), time_zone
    club.save()
    return club


@transaction.atomic
def remove_demo(club: Club) -> None:
    """Delete the demo club and all that it owns, for good: `serve --demo` won't bring it back."""
    if not club.is_demo:
        raise Conflict("not_a_demo", _("Only the demo club can be removed."))
    club.delete()
    Installation.objects.update(demo_removed=True)
