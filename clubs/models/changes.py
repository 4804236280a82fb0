from django.db import models
from django.utils.translation import gettext

from .clubs import Club
from .signed import Signed


class Change(Signed):
    """A line of the club's history. Its sentence and its values are kept apart, so that it can be translated."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="changes")
    sentence = models.CharField(max_length=200)
    values = models.JSONField(default=dict)
    # Not foreign keys: these live in the apps above this one, and a line outlasts what it is about.
    group_id = models.BigIntegerField(null=True, db_index=True, help_text="The tournament's group of matches.")
    match_id = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return gettext(self.sentence) % self.values
