from django.db import models
from django.utils import timezone

from clubs.models import Club

from .tournaments import Tournament


class Upload(models.Model):
    """A file that waits between its preview and its import."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="uploads")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=10)
    data = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Upload {self.pk}"
