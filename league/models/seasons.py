from datetime import date, datetime, time
from itertools import islice

from django.db import models
from django.urls import reverse
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from clubs.models import Club, SortName, Tracked, TrackedQuerySet
from clubs.text import NAME_LENGTH
from league.formats.matchdays import matchdays


class Season(Tracked):
    """Divisions that share a calendar. Each division is an ordinary tournament."""

    class Status(models.TextChoices):
        ENTRIES = "entries", _("Taking entries")
        RUNNING = "running", _("Running")
        CLOSED = "closed", _("Closed")

    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons", verbose_name=_("club"))
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    sort_name = SortName()
    public = models.BooleanField(_("anybody may watch"), default=True)
    first_date = models.DateField(_("first date"))
    weekday = models.PositiveSmallIntegerField(_("played on"), choices=WEEKDAYS.items())
    time_of_day = models.TimeField(_("at"), default=time(19, 30))
    skipped = models.JSONField(default=list, help_text="The dates on which nobody plays, as ISO text.")
    promoted = models.PositiveSmallIntegerField(_("go up from each division"), default=1)
    relegated = models.PositiveSmallIntegerField(_("go down from each division"), default=1)
    previous = models.OneToOneField("self", models.SET_NULL, null=True, editable=False, related_name="next")
    champions = models.JSONField(default=list, editable=False, help_text="The top division's first, once it is closed.")
    closed_at = models.DateTimeField(null=True, editable=False)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        verbose_name = _("season")
        verbose_name_plural = _("seasons")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])

    @property
    def status(self) -> Status:
        if self.closed_at:
            return self.Status.CLOSED
        has_begun = any(division.status != self.Status.ENTRIES for division in self.divisions.all())
        return self.Status.RUNNING if has_begun else self.Status.ENTRIES

    @property
    def skip_dates(self) -> list[date]:
        return [date.fromisoformat(day) for day in self.skipped]

    def in_order(self) -> list:
        """Its divisions, from the top one down."""
        return sorted(self.divisions.all(), key=lambda division: division.level or 0)

    def nights(self, count: int) -> list[datetime]:
        """The first so many matchdays, at the same time on the club's clock in summer and in winter."""
        days = islice(matchdays(self.first_date, self.weekday, set(self.skip_dates)), count)
        return [datetime.combine(day, self.time_of_day, self.club.zone) for day in days]
