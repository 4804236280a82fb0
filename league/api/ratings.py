from typing import Any

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubViewSet, PageUrl
from clubs.api.filters import NamedQuery, Ordering, by_id
from clubs.models import Player
from league.models import Pair, Rating, Team
from league.services.profiles import Profile

LATEST = 100


class StrengthSerializer(serializers.Serializer):
    rating = serializers.FloatField(help_text="Everybody starts at 1500.")
    uncertainty = serializers.FloatField(help_text="One standard deviation.")
    provisional = serializers.BooleanField(source="is_provisional")


class RatingSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="player.__str__", read_only=True)
    provisional = serializers.BooleanField(source="strength.is_provisional", read_only=True)
    url = PageUrl(source="player.get_absolute_url")

    class Meta:
        model = Rating
        fields = ["player", "name", "rating", "uncertainty", "provisional", "matches", "updated_at", "url"]


class RatingQuery(NamedQuery):
    player = by_id("player")
    ordering = Ordering("name", "rating", "updated_at")


class RatingViewSet(mixins.ListModelMixin, ClubViewSet):
    """The ratings of the club's players who have played. They follow a result within seconds."""

    queryset = Rating.objects.select_related("player").annotate(sort_name=F("player__sort_name"))
    serializer_class = RatingSerializer
    list_query = RatingQuery


class TallySerializer(serializers.Serializer):
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    lost = serializers.IntegerField()


class PartySerializer(serializers.Serializer):
    players = serializers.ListField(child=serializers.IntegerField())
    team = serializers.IntegerField(allow_null=True)


class MeetingsSerializer(PartySerializer, TallySerializer):
    pass


class OtherSideSerializer(PartySerializer):
    points = serializers.IntegerField()


class ProfileResultSerializer(serializers.Serializer):
    match = serializers.IntegerField()
    tournament = serializers.IntegerField()
    played_at = serializers.DateTimeField()
    won = serializers.BooleanField()
    points = serializers.IntegerField()
    against = OtherSideSerializer(many=True)


class RatingThenSerializer(StrengthSerializer):
    played_at = serializers.DateTimeField()


class ProfileSerializer(serializers.Serializer):
    rating = StrengthSerializer(allow_null=True)
    matches = TallySerializer()
    rounds = TallySerializer(help_text="Of the matches that were kept round by round.")
    rounds_opened = TallySerializer()
    rounds_blocked = TallySerializer()
    points_a_round = serializers.FloatField(allow_null=True)
    partners = MeetingsSerializer(many=True, help_text="The best first.")
    opponents = MeetingsSerializer(many=True, help_text="The most often met first.")
    results = ProfileResultSerializer(many=True, help_text=f"The latest {LATEST}, newest first.")
    history = RatingThenSerializer(many=True, help_text="The rating after each match, oldest first.")


class ProfileQuery(serializers.Serializer):
    public = serializers.BooleanField(default=False, help_text="Count public tournaments alone, as the page does.")


class ProfileViewSet(ClubViewSet):
    subjects: dict[str, QuerySet] = {
        "players": Player.objects.people(),
        "pairs": Pair.objects.of_people(),
        "teams": Team.objects.of_people(),
    }

    @extend_schema(parameters=[ProfileQuery], responses=ProfileSerializer)
    def retrieve(self, request: Request, pk: int, kind: str) -> Response:
        """The figures of a player's, a pair's or a team's page."""
        subject: Any = get_object_or_404(self.subjects[kind].filter(club=self.club), pk=pk)
        profile = Profile(subject, **self.read_query(ProfileQuery))
        return self.answer(ProfileSerializer, _figures(profile))


def _figures(profile: Profile) -> dict[str, Any]:
    meetings = {
        name: [
            {**party._asdict(), "played": tally.played, "won": tally.won, "lost": tally.lost} for party, tally in rows
        ]
        for name, rows in (("partners", profile.partners), ("opponents", profile.opponents))
    }
    return {
        "rating": profile.strength,
        "matches": profile.record,
        "rounds": profile.rounds.all,
        "rounds_opened": profile.rounds.opened,
        "rounds_blocked": profile.rounds.blocked,
        "points_a_round": profile.rounds.points_a_round,
        **meetings,
        "results": [
            {
                **{name: getattr(one, name) for name in ("match", "tournament", "played_at", "points")},
                "won": one.is_won,
                "against": [{**party._asdict(), "points": points} for party, points in one.against],
            }
            for one in profile.results[:LATEST]
        ],
        "history": [
            {**strength._asdict(), "is_provisional": strength.is_provisional, "played_at": played_at}
            for played_at, strength in profile.history()
        ],
    }
