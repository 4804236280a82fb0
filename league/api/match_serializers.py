from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from clubs.addresses import shared_address
from clubs.api.errors import ErrorSerializer
from league.models import FixtureMatch
from matches.api.rounds import RoundSerializer
from matches.api.rules import RulesField
from matches.models import Match, Seat
from matches.services.links import live_links

from .effects import EffectSerializer, entrant_ids


def with_sheets(matches: QuerySet[Match]) -> QuerySet[Match]:
    seats = Prefetch("seats", Seat.objects.select_related("player"))
    return matches.select_related("leg__fixture__draw").prefetch_related(seats, "rounds", "leg__fixture__slots")


class SideSerializer(serializers.Serializer):
    entrants = entrant_ids()
    players = serializers.ListField(
        child=serializers.IntegerField(allow_null=True), help_text="A hidden player is null, but to their own club."
    )
    points = serializers.IntegerField()
    link = serializers.URLField(
        required=False, allow_null=True, help_text="Private. Only the club's own token sees it, if it can write."
    )


class CountedRoundSerializer(RoundSerializer):
    counted = serializers.BooleanField(help_text="False after a correction has made the match end sooner.")
    totals = serializers.ListField(child=serializers.IntegerField())

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "counted", "totals"]


class MatchListSerializer(serializers.ListSerializer):
    """Reads the links of a whole page in one query."""

    def to_representation(self, data: Any) -> list[Any]:
        self.links = _links(data, self.context)
        return super().to_representation(data)


class MatchSerializer(serializers.ModelSerializer):
    tournament = serializers.IntegerField(source="leg.fixture.tournament_id", allow_null=True)
    fixture = serializers.IntegerField(source="leg.fixture_id", allow_null=True)
    draw = serializers.IntegerField(source="leg.fixture.draw.number", allow_null=True)
    table = serializers.IntegerField(source="leg.fixture.table", allow_null=True)
    rules = RulesField()
    target = serializers.IntegerField(source="rules.target")
    next_opener = serializers.IntegerField(source="sheet.next_opener", allow_null=True)
    sides = serializers.SerializerMethodField()
    rounds = serializers.SerializerMethodField()
    url = serializers.SerializerMethodField()

    class Meta:
        model = Match
        list_serializer_class = MatchListSerializer
        fields = [
            *("id", "status", "version", "tournament", "fixture", "draw", "table", "rules", "target", "players"),
            *("pairs", "winner", "next_opener", "disputed", "deadline", "sides", "rounds", "updated_at", "url"),
        ]

    @extend_schema_field(SideSerializer(many=True))
    def get_sides(self, match: Match) -> list[dict[str, Any]]:
        links = self.parent.links if isinstance(self.parent, MatchListSerializer) else _links([match], self.context)
        table, leg = match.table, getattr(match, "leg", None)
        return [
            {
                "entrants": _entrants(leg, side) if leg else [],
                "players": [
                    seat.player.shown_id
                    for seat in match.seats.all()
                    if seat.player and table.side_of(seat.number) == side
                ],
                "points": match.points[side - 1] if match.points else 0,
                **({"link": links.get((match.pk, side))} if match.club_id == self.context["writes_for"] else {}),
            }
            for side in table.sides
        ]

    @extend_schema_field(CountedRoundSerializer(many=True))
    def get_rounds(self, match: Match) -> list[dict[str, Any]]:
        rounds = match.live_rounds()
        return (
            [
                {**described, "counted": line.counted, "totals": line.totals}
                for described, line in zip(RoundSerializer(rounds, many=True).data, match.sheet().lines, strict=True)
            ]
            if rounds
            else []
        )

    @extend_schema_field(serializers.URLField())
    def get_url(self, match: Match) -> str:
        return self.context["request"].build_absolute_uri(reverse("match", args=[match.pk]))


class ChangedMatchSerializer(MatchSerializer):
    effect = EffectSerializer(required=False)

    class Meta(MatchSerializer.Meta):
        fields = [*MatchSerializer.Meta.fields, "effect"]


class ReportedSerializer(RoundSerializer):
    warnings = ErrorSerializer(many=True, required=False)
    match = MatchSerializer()

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "warnings", "match"]


class RecordSerializer(serializers.Serializer):
    """One version of a round, or of the desk's totals, which have no number."""

    number = serializers.IntegerField(required=False)
    evidence = serializers.JSONField(required=False)
    points = serializers.JSONField()
    is_void = serializers.BooleanField()
    author_kind = serializers.CharField()
    author = serializers.CharField()
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


def _entrants(leg: FixtureMatch, side: int) -> list[int]:
    if leg.entrants:
        return leg.entrants[side - 1]
    return [slot.entrant_id for slot in leg.fixture.slots.all() if slot.side == side and slot.entrant_id]


def _links(matches: Iterable[Match], context: Mapping[str, Any]) -> dict[tuple[int, int], str]:
    own = [match.pk for match in matches if match.club_id == context["writes_for"]]
    base = shared_address(context["request"])
    return {(link.subject_id, link.side): base + link.get_absolute_url() for link in live_links(own)}
