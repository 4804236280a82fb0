"""The outcomes that a decided fixture leaves, and those of the entrants whom a draw left out."""

from collections.abc import Iterator

from league.formats.series import places_by
from league.models import Outcome, Slot, Tournament
from league.ranking.results import Kind

from .judging import Judgement, Loaded, result_of


def outcomes_of(tournament: Tournament, loaded: Loaded, judged: Judgement, target: int) -> Iterator[Outcome]:
    fixture = loaded.fixture
    for slot in loaded.slots:
        if not slot.entrant_id or not (kind := judged.kinds.get(slot.entrant_id)):
            continue
        shared = {
            "tournament_id": tournament.pk,
            "draw_id": fixture.draw_id,
            "fixture_id": fixture.pk,
            "entrant_id": slot.entrant_id,
            "side": slot.side,
            "kind": kind,
        }
        if kind is not Kind.PLAYED:
            awarded = fixture.length if tournament.teams else fixture.length // 2 + 1
            yield from (Outcome(**shared, target=target) for _ in range(1 if kind in _WORTHLESS else awarded))
            continue
        side = next(index for index, entrants in enumerate(judged.seated) if slot.entrant_id in entrants)
        for leg in loaded.legs[: judged.wanted]:
            points = result_of(leg.match)
            assert points
            yield Outcome(
                **shared,
                match_id=leg.match_id,
                target=leg.match.rule_lines["target"],
                place=places_by([(total,) for total in points])[side],
                points_for=points[side],
                points_against=max(points[:side] + points[side + 1 :]),
            )


_WORTHLESS = (Kind.REST, Kind.ABSENCE)


def record_absences(tournament: Tournament) -> None:
    """Note each draw that an entrant had no part in, where draws are made in turn."""
    tournament.outcomes.filter(fixture=None).delete()
    if not tournament.is_drawn_in_turn:
        return
    draws = tournament.drawn.filter(is_knockout=False).exclude(published_at=None)
    drawn = set(Slot.objects.filter(fixture__draw__in=draws).values_list("fixture__draw", "entrant").order_by())
    entrants, target = list(tournament.entrants.values_list("pk", flat=True)), tournament.rules.target
    Outcome.objects.bulk_create(
        Outcome(tournament=tournament, draw=draw, entrant_id=entrant, kind=Kind.ABSENCE, target=target)
        for draw in draws
        for entrant in entrants
        if (draw.pk, entrant) not in drawn
    )
