"""Each side's private link to its score sheet."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.errors import Conflict
from clubs.models import Link
from matches.models import Match


def live_links(match_ids: Sequence[int]) -> QuerySet[Link]:
    return Link.objects.filter(scope=Link.Scope.SIDE, subject_id__in=match_ids, revoked_at=None)


def issue_links(matches: Sequence[Match]) -> None:
    Link.objects.bulk_create(_new_link(match, side) for match in matches for side in match.table.sides)


def revoke_links(matches: Sequence[Match]) -> None:
    live_links([match.pk for match in matches]).update(revoked_at=timezone.now())


@transaction.atomic
def replace_link(match: Match, side: int) -> Link:
    """Revoke a side's link, and give it a new one."""
    Match.objects.select_for_update().get(pk=match.pk)
    if not live_links([match.pk]).filter(side=side).update(revoked_at=timezone.now()):
        raise Conflict("no_link", _("That side has no link yet."))
    link = _new_link(match, side)
    link.is_replacement = True
    link.save()
    return link


def _new_link(match: Match, side: int) -> Link:
    return Link(club_id=match.club_id, scope=Link.Scope.SIDE, subject_id=match.pk, side=side)
