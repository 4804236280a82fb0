"""The shape of tournaments: all that settling and the pages take for granted."""

from collections import Counter

from django.utils.translation import gettext as _

from league.formats.plan import Section
from league.models import Draw, Entrant, EntrantPlayer, Fixture, FixtureMatch, Slot, Tournament
from league.services.settings import MAX_ENTRANTS, check_settings
from matches.models import Match, Seat

from .checking import counts_from_one, grouped
from .declaring import Faulty, Rows, blaming, fault

Format = Tournament.Format

_PLAYERS = {"player": range(1, 2), "pair": range(2, 3), "team": range(1, MAX_ENTRANTS)}


def check_tournaments(rows: Rows) -> None:
    draws, entrants = grouped(rows, Draw, "tournament_id"), grouped(rows, Entrant, "tournament_id")
    members, fixtures = grouped(rows, EntrantPlayer, "entrant_id"), grouped(rows, Fixture, "draw_id")
    slots, seats = grouped(rows, Slot, "fixture_id"), grouped(rows, Seat, "match_id")
    for pk, tournament in rows[Tournament].items():
        with blaming(Tournament, pk):
            _check_tournament(tournament, draws[pk], len(entrants[pk]))
        kind = tournament.entry.value
        for entrant in entrants[pk]:
            if not getattr(entrant, f"{kind}_id") or len(members[entrant.pk]) not in _PLAYERS[kind]:
                raise Faulty(Entrant, entrant.pk, _("Its kind or its number of players doesn't fit its tournament."))
        for draw in draws[pk]:
            with blaming(Draw, draw.pk):
                _check_draw(tournament, draw, fixtures[draw.pk])
            for fixture in fixtures[draw.pk]:
                with blaming(Fixture, fixture.pk):
                    _check_sides(tournament, slots[fixture.pk])
    for pk, slot in rows[Slot].items():
        with blaming(Slot, pk):
            _check_slot(slot, rows)
    for pk, leg in rows[FixtureMatch].items():
        with blaming(FixtureMatch, pk):
            _check_leg(leg, rows, is_seated=bool(seats[leg.match_id]))


def rows_to_rebuild(rows: Rows) -> int:
    """About how many outcomes there can be. A few rows of an archive can call for very many."""
    draws, entrants = grouped(rows, Draw, "tournament_id"), grouped(rows, Entrant, "tournament_id")
    absences = sum(len(draws[pk]) * len(entrants[pk]) for pk, one in rows[Tournament].items() if one.is_drawn_in_turn)
    return absences + sum(rows[Fixture][slot.fixture_id].length for slot in rows[Slot].values())


def _check_tournament(tournament: Tournament, draws: list[Draw], entrants: int) -> None:
    check_settings(tournament)
    if entrants > MAX_ENTRANTS:
        raise fault(_("A tournament takes %(most)d entrants at most.") % {"most": MAX_ENTRANTS})
    if not counts_from_one(draw.number for draw in draws):
        raise fault(_("Its draws have to count from 1 without a gap."))
    published = [draw for draw in draws if draw.published_at]
    if not counts_from_one(draw.number for draw in published):
        raise fault(_("A published draw can't follow a draft."))
    if published and tournament.is_drawn_in_turn and not tournament.draws:
        raise fault(_("This is missing."), "draws")
    if published and tournament.format == Format.GROUPS_PLAYOFF and not (tournament.groups and tournament.qualifiers):
        raise fault(_("This is missing."), "qualifiers" if tournament.groups else "groups")


def _check_draw(tournament: Tournament, draw: Draw, fixtures: list[Fixture]) -> None:
    if not fixtures:
        raise fault(_("It has no fixtures."))
    if draw.batch > draw.number:
        raise fault(_("A draw can't come before the first of its batch."), "batch")
    if draw.is_knockout != tournament.is_bracket and not tournament.has_playoff:
        raise fault(_("This doesn't fit the tournament's format."), "is_knockout")
    for fixture in fixtures:
        if (fixture.section != Section.TABLE) != draw.is_knockout:
            raise Faulty(Fixture, fixture.pk, _("This doesn't fit its draw."), "section")


def _check_sides(tournament: Tournament, slots: list[Slot]) -> None:
    sides, known = Counter(slot.side for slot in slots), [slot.entrant_id for slot in slots if slot.entrant_id]
    most = 4 if tournament.format == Format.TABLES else 2
    each = 2 if tournament.format == Format.ROTATING_PARTNERS else 1
    if not (1 <= len(sides) <= most and counts_from_one(sides)) or (len(sides) > 1 and set(sides.values()) != {each}):
        raise fault(_("Its slots don't make the sides of a table in this format."))
    if len(set(known)) < len(known):
        raise fault(_("An entrant is in it twice."))


def _check_slot(slot: Slot, rows: Rows) -> None:
    draw = rows[Draw][rows[Fixture][slot.fixture_id].draw_id]
    if bool(slot.source_id) != bool(slot.takes):
        raise fault(_("A slot with a source says whom it takes, and no other does."), "takes")
    if slot.source_id:
        earlier = rows[Draw][rows[Fixture][slot.source_id].draw_id]
        if not (earlier.is_knockout and earlier.number < draw.number and earlier.batch == draw.batch):
            raise fault(_("A source has to be in an earlier draw of the same bracket."), "source")
    if slot.qualifier is not None and len(slot.qualifier) != 2:
        raise fault(_("Give a group and a place."), "qualifier")
    if slot.pending and (slot.entrant_id or not (slot.source_id or slot.qualifier)):
        raise fault(_("Only an empty slot with a source or a qualifying place can be pending."), "pending")
    if not draw.is_knockout and (slot.source_id or not slot.entrant_id):
        raise fault(_("Outside a bracket, every slot names its entrant."), "entrant")


def _check_leg(leg: FixtureMatch, rows: Rows, *, is_seated: bool) -> None:
    match = rows[Match][leg.match_id]
    if not rows[Draw][rows[Fixture][leg.fixture_id].draw_id].published_at:
        raise fault(_("A draft has no matches."))
    if len(leg.entrants) != len(match.table.sides) * is_seated or not (leg.discarded or all(leg.entrants)):
        raise fault(_("These don't fit the seats of its match."), "entrants")
    if leg.discarded and match.status != Match.Status.CANCELLED:
        raise fault(_("A discarded match has to be called off."), "discarded")
