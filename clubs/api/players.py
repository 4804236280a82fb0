from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.errors import Refused
from clubs.models import Player
from clubs.privacy import concealed
from clubs.services.players import save_players
from clubs.text import NAME_LENGTH, clean_text

from .base import ClubViewSet, DeletesUnused, PageUrl, one_or_many
from .filters import NamedQuery
from .schema import example


class NameField(serializers.CharField):
    """Text, cleaned here as well as in the service, so that an error in a list says which item it is in."""

    def __init__(self, **kwargs: Any):
        super().__init__(max_length=NAME_LENGTH, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        try:
            return clean_text(data, required=not self.allow_blank)
        except Refused as refused:
            raise serializers.ValidationError(refused.message, refused.code) from refused


class ByPlayer(serializers.IntegerField):
    """A filter by player. To those who may not know them, a hidden player's id is nobody's."""

    def __init__(self, lookup: str):
        super().__init__(source=f"{lookup}__exact", min_value=1, max_value=2**63 - 1, required=False)

    def run_validation(self, *args: Any, **kwargs: Any) -> int:
        asked = super().run_validation(*args, **kwargs)
        return 0 if Player.objects.filter(concealed(), pk=asked).exists() else asked


class PlayerQuery(NamedQuery):
    hidden = serializers.BooleanField(required=False)
    external_id = serializers.CharField(required=False)
    email = serializers.CharField(source="email__iexact", required=False)


@example({"name": "Ana Reyes", "email": "ana@example.org", "external_id": "M-014"})
class PlayerSerializer(serializers.ModelSerializer):
    name = NameField()
    external_id = NameField(required=False, allow_blank=True, help_text="The club's own id for the player.")
    url = PageUrl()

    class Meta:
        model = Player
        fields = ["id", "name", "email", "external_id", "hidden", "anonymised", "updated_at", "url"]


class PlayerViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, DeletesUnused, ClubViewSet):
    queryset = Player.objects.people()
    serializer_class = PlayerSerializer
    list_query = PlayerQuery

    @extend_schema(request=one_or_many(PlayerSerializer), responses={201: one_or_many(PlayerSerializer)})
    def create(self, request: Request) -> Response:
        """Add a player, or a list of them."""
        return self.create_one_or_many(
            PlayerSerializer, lambda people: save_players(self.club, [Player(**said) for said in people])
        )

    def partial_update(self, request: Request, pk: str) -> Response:
        player = self.get_object()
        vars(player).update(self.read(PlayerSerializer, partial=True))
        return self.answer(PlayerSerializer, save_players(self.club, [player])[0])
