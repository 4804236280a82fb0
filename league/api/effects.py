"""Changes that can reach back into a tournament: each can be previewed, and none discards a played match unasked."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from league.models import Tournament
from league.services.board import Card
from league.services.corrections import apply_change


class CarefulSerializer(serializers.Serializer):
    reason = serializers.CharField(default="", allow_blank=True)
    preview = serializers.BooleanField(default=False, help_text="Change nothing, and answer with the `effect`.")
    discard_played = serializers.BooleanField(
        default=False, help_text="Go ahead even if later matches that have been played stop counting."
    )


def entrant_ids() -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField())


class MoveSerializer(serializers.Serializer):
    fixture = serializers.IntegerField()
    before = serializers.ListField(child=entrant_ids())
    after = serializers.ListField(child=entrant_ids())


class RankChangeSerializer(serializers.Serializer):
    entrant = serializers.IntegerField()
    before = serializers.IntegerField()
    after = serializers.IntegerField()


class EffectSerializer(serializers.Serializer):
    moved = MoveSerializer(many=True, help_text="Fixtures that get other entrants.")
    discarded = serializers.ListField(child=serializers.IntegerField(), help_text="Played fixtures that stop counting.")
    ranks = RankChangeSerializer(many=True)


def carefully(tournament: Tournament, said: dict[str, Any], change: Callable[[], object]) -> dict[str, Any]:
    """Make the change as the body asks, and give what the answer should add."""
    if not (said["preview"] or said["discard_played"]):
        change()
        return {}
    effect = apply_change(tournament, change, preview=said["preview"], discard_played=said["discard_played"])
    described = {
        "moved": [{"fixture": old.id, "before": _sides(old), "after": _sides(new)} for old, new in effect.moved],
        "discarded": [card.id for card in effect.discarded],
        "ranks": [{"entrant": listed.id, "before": old, "after": new} for listed, old, new in effect.ranks],
    }
    return {"effect": described}


def _sides(card: Card) -> list[list[int]]:
    return [side.ids for side in card.sides]
