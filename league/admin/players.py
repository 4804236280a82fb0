"""The pages under a player that need the league: their data, and anonymising them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubs.admin.base import admin_page
from clubs.models import Player
from league.exchange import personal_data
from league.services import anonymising
from league.services.traces import Traces


def export(request: HttpRequest, player: Player) -> HttpResponse:
    return personal_data.download(player)


def anonymise(request: HttpRequest, player: Player) -> HttpResponse:
    if player.anonymised or request.POST.get("sure"):
        anonymising.anonymise(player)
        messages.success(request, _("This player is now %(name)s. Their results stand.") % {"name": player})
        return redirect("admin:clubs_player_change", player.pk)
    return admin_page(
        request,
        "admin/clubs/player/anonymise.html",
        title=_("Anonymise %(name)s?") % {"name": player},
        player=player,
        has_namesake=bool(Traces(player).namesakes),
    )
