"""Drawing a division with an eye on the venues that its teams share, with each other and with other divisions."""

from collections import defaultdict

from clubs.text import folded
from league.formats.matchdays import Division, home_and_away, share_venues
from league.formats.plan import Plan
from league.models import Entrant, Season, Slot, Tournament

from .roll import roll_of


def plan_division(division: Tournament, season: Season, present: list[int], seed: int) -> Plan:
    """The divisions that are still to be drawn are arranged with it, so that it leaves them a way to fit in.

    Another's draft counts as settled, since the calendar publishes it as it is.
    """
    later = season.divisions.filter(drawn=None, format=division.format).exclude(pk=division.pk)
    fields = [Division(present, division.legs), *(Division(list(roll_of(one)), one.legs) for one in later)]
    teams = Entrant.objects.filter(tournament__season=season, team__venue__gt="")
    venues = {pk: folded(venue) for pk, venue in teams.values_list("pk", "team__venue")}
    hosting = Slot.objects.filter(entrant__in=teams, side=1).exclude(fixture__table=None)
    settled = defaultdict(set)
    for entrant, draw in hosting.values_list("entrant", "fixture__draw__number"):
        settled[entrant].add(draw)
    order, *_others = share_venues([one for one in fields if len(one.entrants) > 1], venues, settled, seed)
    return home_and_away(order, legs=division.legs)
