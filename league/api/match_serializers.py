from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse
from rest_framework import serializers

from clubs.addresses import shared_address
from clubs.api.errors import ErrorSerializer
from clubs.models import Link
from league.models import FixtureMatch
from matches.api.rounds import RoundSerializer, describe_round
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
        self.links = list(live_links([match.pk for match in data if match.club_id == self.context["writes_for"]]))
        return super().to_representation(data)


class MatchSerializer(serializers.ModelSerializer):
    tournament = serializers.IntegerField(source="leg.fixture.tournament_id", allow_null=True)
    fixture = serializers.IntegerField(source="leg.fixture_id", allow_null=True)
    draw = serializers.IntegerField(source="leg.fixture.draw.number", allow_null=True)
    table = serializers.IntegerField(source="leg.fixture.table", allow_null=True)
    rules = RulesField()
    target = serializers.IntegerField(source="rules.target")
    next_opener = serializers.IntegerField(source="sheet.next_opener", allow_null=True)
    sides = SideSerializer(many=True)
    rounds = CountedRoundSerializer(many=True)
    url = serializers.URLField()

    class Meta:
        model = Match
        list_serializer_class = MatchListSerializer
        fields = [
            *("id", "status", "version", "tournament", "fixture", "draw", "table", "rules", "target", "players"),
            *("pairs", "winner", "next_opener", "disputed", "deadline", "sides", "rounds", "updated_at", "url"),
        ]

    def to_representation(self, instance: Match) -> dict[str, Any]:
        links = self.parent.links if isinstance(self.parent, MatchListSerializer) else live_links([instance.pk])
        seated = [(seat.number, seat.player.shown_id) for seat in instance.seats.all() if seat.player]
        return describe_match(instance, seated, links, self.context)


def describe_match(
    match: Match, seated: Iterable[tuple[int, int | None]], links: Iterable[Link], context: Mapping[str, Any]
) -> dict[str, Any]:
    """By hand, like a round. `MatchSerializer` describes it in the schema, and Schemathesis holds the two together."""
    leg, sheet, request = getattr(match, "leg", None), match.sheet(), context["request"]
    sides: list[dict[str, Any]] = [
        {
            "entrants": _entrants(leg, side) if leg else [],
            "players": [player for seat, player in seated if sheet.table.side_of(seat) == side],
            "points": match.points[side - 1] if match.points else 0,
        }
        for side in sheet.table.sides
    ]
    if match.club_id == context["writes_for"]:
        own = {link.side: link for link in links if link.subject_id == match.pk}
        for number, side in enumerate(sides, 1):
            side["link"] = shared_address(request, own[number].get_absolute_url()) if number in own else None
    return {
        "id": match.pk,
        **{name: getattr(match, name) for name in ("status", "version")},
        "tournament": leg and leg.fixture.tournament_id,
        "fixture": leg and leg.fixture_id,
        "draw": leg and leg.fixture.draw.number,
        "table": leg and leg.fixture.table,
        "rules": RulesField().to_representation(sheet.rules),
        "target": sheet.rules.target,
        **{name: getattr(match, name) for name in ("players", "pairs", "winner", "disputed", "deadline", "updated_at")},
        "next_opener": sheet.next_opener,
        "sides": sides,
        "rounds": [
            describe_round(round_) | {"counted": line.counted, "totals": line.totals}
            for round_, line in zip(match.live_rounds(), sheet.lines, strict=True)
        ],
        "url": request.build_absolute_uri(reverse("match", args=[match.pk])),
    }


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
