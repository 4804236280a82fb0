from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubViewSet, DeletesUnused, OwnId, one_or_many
from clubs.api.players import NameField
from clubs.errors import Refused
from clubs.models import Player
from league.models import Pair, Team
from league.services import sides


class PlayersField(serializers.ListField):
    """Players' ids in, and the ids of an object's players out."""

    child = OwnId(queryset=Player.objects.people())

    def get_attribute(self, instance: Pair | Team) -> list[int]:
        return instance.player_ids

    def to_representation(self, data: list[int]) -> list[int]:
        return data


class PairSerializer(serializers.ModelSerializer):
    players = PlayersField(min_length=2, max_length=2)
    name = NameField(required=False, allow_blank=True)

    class Meta:
        model = Pair
        fields = ["id", "players", "name"]


class PairViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, DeletesUnused, ClubViewSet):
    queryset = Pair.objects.of_people()
    serializer_class = PairSerializer

    @extend_schema(request=one_or_many(PairSerializer), responses={201: one_or_many(PairSerializer)})
    def create(self, request: Request) -> Response:
        """Add a pair, or a list of them. Two players who are a pair already get that pair."""
        return self.create_one_or_many(
            PairSerializer,
            lambda pairs: sides.pairs_of(self.club, [(*said["players"], said.get("name", "")) for said in pairs]),
        )

    def partial_update(self, request: Request, pk: str) -> Response:
        pair, said = self.get_object(), self.read(PairSerializer, partial=True)
        if {player.pk for player in said.get("players", ())} - set(pair.player_ids):
            raise Refused("other_players", "Other players are another pair. Only the name can change.", "players")
        return self.answer(PairSerializer, sides.rename_pair(pair, said.get("name", pair.name)))


class TeamSerializer(serializers.ModelSerializer):
    players = PlayersField(max_length=sides.MAX_ROSTER)
    name = NameField()

    class Meta:
        model = Team
        fields = ["id", "name", "players"]


class TeamViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, DeletesUnused, ClubViewSet):
    queryset = Team.objects.of_people().prefetch_related("roster")
    serializer_class = TeamSerializer

    def create(self, request: Request) -> Response:
        team = sides.save_team(Team(club=self.club), **self.read(TeamSerializer))
        return self.answer(TeamSerializer, team, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        team = self.get_object()
        stored = {"name": team.name, "players": [member.player for member in team.roster.all()]}
        sides.save_team(team, **{**stored, **self.read(TeamSerializer, partial=True)})
        return self.answer(TeamSerializer, self.get_object())
