"""What stands on one match's sheet, read as cheaply as it can be."""

from clubs.prepared import Prepared
from matches.models import Round, Totals

rounds_of = Prepared(lambda match: Round.objects.filter(match=match))
totals_of = Prepared(lambda match: Totals.objects.filter(match=match))
