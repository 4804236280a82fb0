from django.db.models import Q
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.access import HasTokenToWrite
from clubs.api.base import ClubViewSet, PageUrl
from clubs.api.players import NameField
from matches.bots import BOTS
from matches.models import Exhibition, ExhibitionSchedule
from matches.services.exhibitions import queue_exhibition, save_schedule

from .rules import SettingSerializer, apply_setting


class ExhibitionSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="schedule.name")
    status = serializers.ChoiceField(Exhibition.Status.choices)
    winner = serializers.IntegerField(source="match.winner", allow_null=True)
    points = serializers.ListField(source="match.points", child=serializers.IntegerField(), allow_null=True)
    url = PageUrl()

    class Meta:
        model = Exhibition
        fields = ["id", "schedule", "name", "due_at", "status", "winner", "points", "url"]


class ExhibitionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClubViewSet):
    queryset = Exhibition.objects.select_related("schedule", "match", "job")
    serializer_class = ExhibitionSerializer
    permission_classes = [HasTokenToWrite]
    club_path = "schedule__club"
    public = Q(schedule__public=True)


class ScheduleSerializer(SettingSerializer):
    name = NameField()
    bots = serializers.ListField(child=serializers.ChoiceField(list(BOTS)), max_length=4, help_text="One to a seat.")
    starts_at = serializers.DateTimeField(required=False, help_text="Now, if it is left out.")

    class Meta:
        model = ExhibitionSchedule
        fields = [
            "id",
            "name",
            "bots",
            *SettingSerializer.SETTING,
            "starts_at",
            "repeat",
            "paused",
            "public",
            "next_at",
        ]


class ScheduleViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClubViewSet):
    queryset = ExhibitionSchedule.objects.all()
    serializer_class = ScheduleSerializer

    def create(self, request: Request) -> Response:
        schedule = ExhibitionSchedule(club=self.club, starts_at=timezone.now())
        apply_setting(schedule, self.read(ScheduleSerializer))
        return self.answer(ScheduleSerializer, save_schedule(schedule), status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        schedule = self.get_object()
        apply_setting(schedule, self.read(ScheduleSerializer, partial=True))
        return self.answer(ScheduleSerializer, save_schedule(schedule))

    @extend_schema(request=None, responses={201: ExhibitionSerializer})
    @action(detail=True, methods=["post"])
    def play(self, request: Request, pk: str) -> Response:
        """Play an extra exhibition now."""
        exhibition = queue_exhibition(self.get_object(), timezone.now())
        return self.answer(ExhibitionSerializer, exhibition, status.HTTP_201_CREATED)
