"""Taking table points away, for a reason that everybody can read."""

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.actors import Actor
from clubs.errors import Conflict, Refused
from clubs.text import clean_reason
from league.models import Deduction, Entrant
from league.ranking.measures import Measure

from .changing import changing, note_in

MOST = 1000


def deduct(entrant: Entrant, points: int, *, by: Actor, reason: str) -> Deduction:
    tournament = entrant.tournament
    with changing(tournament):
        if Measure.TABLE_POINTS not in tournament.measures:
            raise Conflict("no_table_points", _("These standings don't go by table points."))
        if not 1 <= points <= MOST:
            message = _("Choose a number from %(least)d to %(most)d.") % {"least": 1, "most": MOST}
            raise Refused("out_of_range", message, "points")
        latest = tournament.outcomes.exclude(match=None).aggregate(draw=Max("draw__number"))["draw"]
        made = Deduction(entrant=entrant, points=points, draw=latest or 1, reason=clean_reason(reason)).signed(by)
        made.save()
        sentence = gettext_noop("Deducted %(points)d table points from %(name)s")
        note_in(tournament, sentence, by=by, reason=made.reason, points=points, name=str(entrant))
        return made


def reverse_deduction(deduction: Deduction) -> None:
    entrant = deduction.entrant
    with changing(entrant.tournament):
        if Deduction.objects.filter(pk=deduction.pk, reversed_at=None).update(reversed_at=timezone.now()):
            sentence = gettext_noop("Gave %(points)d table points back to %(name)s")
            note_in(entrant.tournament, sentence, points=deduction.points, name=str(entrant))
