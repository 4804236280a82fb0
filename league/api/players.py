"""A club's players, with the routes that need the league."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api import players
from clubs.api.schema import example
from clubs.errors import Refused
from league.exchange import personal_data
from league.services import anonymising


@example({"sure": True})
class AnonymiseSerializer(serializers.Serializer):
    sure = serializers.BooleanField(default=False, help_text="It has to be true.")


class PlayerViewSet(players.PlayerViewSet):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """Everything that the club holds about this player."""
        return personal_data.download(self.get_object())

    @extend_schema(request=AnonymiseSerializer)
    @action(detail=True, methods=["post"])
    def anonymise(self, request: Request, pk: str) -> Response:
        """Erase who they are, for good. Results and standings stay."""
        player = self.get_object()
        if not self.read(AnonymiseSerializer)["sure"]:
            raise Refused("not_sure", _("This can't be undone. Send `sure` as true to go ahead."), "sure")
        return self.answer(players.PlayerSerializer, anonymising.anonymise(player))
