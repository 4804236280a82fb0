import secrets

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from clubs.text import NAME_LENGTH

from .clubs import Club
from .tracked import SortName, Tracked, TrackedQuerySet


def new_handle() -> str:
    return secrets.token_hex(6)


def handle_field() -> models.CharField:
    """In a page's address in place of the id, so that nobody can count their way through a club's members."""
    return models.CharField(max_length=12, unique=True, default=new_handle, editable=False)


class PlayerQuerySet(TrackedQuerySet["Player"]):
    def people(self) -> "PlayerQuerySet":
        return self.filter(bot="")


class Player(Tracked):
    club = models.ForeignKey(Club, models.CASCADE, related_name="players", verbose_name=_("club"))
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    sort_name = SortName()
    email = models.EmailField(_("e-mail"), blank=True, help_text=_("Never shown in public."))
    external_id = models.CharField(_("your own id for them"), max_length=NAME_LENGTH, blank=True)
    bot = models.CharField(max_length=20, blank=True, editable=False, help_text="Set if this is a bot, and no person.")
    handle = handle_field()

    objects = PlayerQuerySet.as_manager()

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        constraints = [
            models.UniqueConstraint(
                fields=["club", "external_id"],
                condition=~models.Q(external_id=""),
                name="one_player_an_id",
                violation_error_message=_("Another player has that id."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.handle])
