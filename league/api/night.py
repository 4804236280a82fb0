"""The routes of a match night that belong to a tournament: announcements, sign-ups, and the history."""

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubViewSet, OwnId
from clubs.api.filters import ListQuery, TrackedQuery, by_id, since
from clubs.api.schema import example
from clubs.models import Change
from league.models import Announcement, Penalty, SignUp, Tournament
from league.services import announcements, penalties, sign_ups

from .effects import CarefulSerializer, EffectSerializer, carefully


class AnnouncementQuery(ListQuery):
    tournament = by_id("tournament")


@example({"tournament": 1, "text": "Food is served at nine."})
class AnnouncementSerializer(serializers.ModelSerializer):
    tournament = OwnId(queryset=Tournament.objects.all())

    class Meta:
        model = Announcement
        fields = ["id", "tournament", "text"]


class AnnouncementViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ClubViewSet):
    queryset = Announcement.objects.all()
    serializer_class = AnnouncementSerializer
    list_query = AnnouncementQuery
    club_path = "tournament__club"

    def create(self, request: Request) -> Response:
        """Put a line on the projector and on the players' pages."""
        made = announcements.announce(**self.read(AnnouncementSerializer))
        return self.answer(AnnouncementSerializer, made, status.HTTP_201_CREATED)

    def perform_destroy(self, instance: Announcement) -> None:
        announcements.take_down(instance)


class SignUpQuery(TrackedQuery):
    tournament = by_id("tournament")
    status = serializers.ChoiceField(SignUp.Status.choices, required=False)


class SignUpSerializer(serializers.ModelSerializer):
    class Meta:
        model = SignUp
        fields = ["id", "tournament", "name", "partner", "home_club", "contact", "status", "entrant", "created_at"]


class ApprovalSerializer(serializers.Serializer):
    partner = OwnId(
        queryset=SignUp.objects.all(), club_path="tournament__club", required=False, help_text="Another who is alone."
    )


class SignUpViewSet(mixins.ListModelMixin, ClubViewSet):
    queryset = SignUp.objects.all()
    serializer_class = SignUpSerializer
    list_query = SignUpQuery
    club_path = "tournament__club"

    @extend_schema(request=ApprovalSerializer)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: str) -> Response:
        sign_ups.approve([self.get_object(), *self.read(ApprovalSerializer).values()])
        return self.answer(SignUpSerializer, self.get_object())

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def decline(self, request: Request, pk: str) -> Response:
        sign_ups.decline(self.get_object())
        return self.answer(SignUpSerializer, self.get_object())


class PenaltyQuery(ListQuery):
    tournament = by_id("entrant__tournament")
    entrant = by_id("entrant")


class PenaltySerializer(serializers.ModelSerializer):
    match = serializers.IntegerField(source="leg.match_id")
    effect = EffectSerializer(required=False)

    class Meta:
        model = Penalty
        fields = ["id", "match", "entrant", "kind", "points", "reason", "author", "created_at", "reversed_at", "effect"]


class PenaltyViewSet(mixins.ListModelMixin, ClubViewSet):
    queryset = Penalty.objects.select_related("leg", "entrant__tournament")
    serializer_class = PenaltySerializer
    list_query = PenaltyQuery
    club_path = "entrant__tournament__club"

    @extend_schema(request=CarefulSerializer)
    @action(detail=True, methods=["post"])
    def reverse(self, request: Request, pk: str) -> Response:
        penalty, said = self.get_object(), self.read(CarefulSerializer)
        effect = carefully(
            penalty.entrant.tournament,
            said,
            lambda: penalties.reverse_penalty(penalty, by=self.actor, reason=said["reason"]),
        )
        return self.answer(PenaltySerializer, self.get_object(), **effect)


class ChangeQuery(ListQuery):
    match = by_id("match_id")
    updated_since = since("created_at")


class ChangeSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="__str__")
    match = serializers.IntegerField(source="match_id", allow_null=True)

    class Meta:
        model = Change
        fields = ["id", "created_at", "author_kind", "author", "text", "reason", "match"]


class ChangeViewSet(mixins.ListModelMixin, ClubViewSet):
    """Every change that was made in the club, oldest first."""

    queryset = Change.objects.all()
    serializer_class = ChangeSerializer
    list_query = ChangeQuery
