"""Seeding a tournament by its entrants' ratings."""

from collections import defaultdict

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.errors import Conflict
from league.models import Entrant, EntrantPlayer, Rating, Tournament
from league.ranking.ratings import NEWCOMER, together

from .changing import changing, note_in


def seed_by_rating(tournament: Tournament) -> None:
    """A pair or a team goes by its players' average. Entrants with nobody rated come last, and lots settle ties."""
    with changing(tournament):
        if tournament.status != Tournament.Status.ENTRIES:
            raise Conflict("drawn_already", _("The draw has been made, so seeds no longer matter."))
        known = {one.pk: one.strength for one in Rating.objects.filter(player__entries__tournament=tournament)}
        if not known:
            raise Conflict("nobody_rated", _("None of these players has a rating yet. Seed by lot, or by hand."))
        players = defaultdict(list)
        for entrant_id, player in EntrantPlayer.objects.filter(tournament=tournament).values_list("entrant", "player"):
            players[entrant_id].append(known.get(player, NEWCOMER))
        strengths = {entrant_id: together(own) for entrant_id, own in players.items()}
        entrants = sorted(
            tournament.entrants.all(),
            key=lambda one: (not strengths[one.pk].matches, -strengths[one.pk].rating, one.lot),
        )
        for seed, entrant in enumerate(entrants, 1):
            entrant.seed = seed
        Entrant.objects.bulk_update(entrants, ["seed"], batch_size=200)
        note_in(tournament, gettext_noop("Seeded the entrants by rating"))
