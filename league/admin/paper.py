"""What the desk hands out: links on the screen, and everything on paper."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from clubs.addresses import shared_address
from clubs.admin.base import told
from league.models import Tournament
from league.services import letters
from league.services.board import Card, cards_of
from league.services.floor import on_the_floor
from league.services.player_links import captain_links, player_links
from league.services.roll import roll_of
from league.services.seating import sittings
from league.views import layout
from league.views.frame import number_asked
from league.views.tournaments import one_draw, standings_shown
from matches.models import Match, Seat
from matches.services.links import WHOLE_TABLE, live_links

from .desk import desk_page

EXPORTS = {"standings": _("Standings"), "results": _("Results"), "rounds": _("Rounds"), "draws": _("Draws")}
ROUNDS_ON_A_SHEET = 18
LINES_ON_A_CARD = 8


def links(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    cards = [card for card in on_the_floor(tournament, roll_of(tournament)) if not card.queued]
    roll = roll_of(tournament)
    captains = [(roll[link.subject_id].name, link) for link in captain_links(roll).order_by("subject_id")]
    tables = [] if tournament.season_id and captains else _tables(tournament, cards)
    return desk_page(request, tournament, "links", tables=tables, captains=captains, has_mail=settings.MAIL_IS_SET_UP)


def mail_links(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    with told(request):
        count = letters.mail_links(tournament)
        message = ngettext("%(count)d mail is on its way.", "%(count)d mails are on their way.", count)
        messages.success(request, message % {"count": count})
    return redirect("admin:league_tournament_links", tournament.pk)


def printing(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    draw = one_draw(tournament, number_asked(request, "draw"))
    return desk_page(request, tournament, "printing", exports=EXPORTS, shared=_shared(request, tournament), **draw)


def _shared(request: HttpRequest, tournament: Tournament) -> list[tuple[Any, str]]:
    def address(route: str) -> str:
        return shared_address(request, reverse(route, args=[tournament.pk]))

    def frame(route: str) -> str:
        markup = '<iframe src="{}" title="{}" width="100%" height="520" frameborder="0"></iframe>'
        return markup.format(escape(address(route)), escape(tournament.name))

    bracket = [(_("Bracket"), frame("embed-bracket"))] if tournament.is_bracket or tournament.has_playoff else []
    return [(_("Standings"), frame("embed-standings")), *bracket, (_("Calendar"), address("tournament-calendar"))]


def score_sheets(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    tables = _tables(tournament, _draw(request, tournament)["cards"])
    return _paper(request, tournament, "score_sheets", tables=tables, rounds=range(1, ROUNDS_ON_A_SHEET + 1))


def by_table(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return _paper(request, tournament, "by_table", **_draw(request, tournament))


def by_name(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    draw = _draw(request, tournament)
    seating = [sitting for sitting in sittings(tournament, roll_of(tournament), draw["cards"]) if sitting.card]
    return _paper(request, tournament, "by_name", **draw, seating=seating)


def player_cards(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    players = sittings(tournament, roll_of(tournament), [])
    found = {link.subject_id: link for link in player_links([player.member for player in players])}
    cards = [(player, found[player.member]) for player in players]
    return _paper(
        request, tournament, "player_cards", cards=cards, lines=range(1, (tournament.draws or LINES_ON_A_CARD) + 1)
    )


def standings(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return _paper(request, tournament, "standings", **standings_shown(tournament))


def bracket(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    cards = cards_of(tournament, roll_of(tournament), draw__is_knockout=True)
    whole = layout.brackets(cards, layout.Stages(tournament))
    pages = [(name, page) for name, columns in whole for page in layout.in_pages(columns)]
    return _paper(request, tournament, "bracket", brackets=pages)


PRINTS = (score_sheets, by_table, by_name, player_cards, standings, bracket)


def _paper(request: HttpRequest, tournament: Tournament, template: str, **context: Any) -> HttpResponse:
    return desk_page(request, tournament, "printing", f"paper/{template}", **context)


def _draw(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    draw = one_draw(tournament, number_asked(request, "draw"))
    cards = [card for _name, part in draw["parts"] for card in part]
    cards.sort(key=lambda card: (card.table is None, card.table, card.turn))
    return {"cards": cards, "stage": dict(draw["draws"]).get(draw["number"], "")}


def _tables(tournament: Tournament, cards: Sequence[Card]) -> list[dict[str, Any]]:
    """Each match of these fixtures that is still to be played, with its seats and its links."""
    legs = [(card, leg) for card in cards for leg in card.legs if leg.status in Match.IN_PLAY]
    ids, stages, seats = [leg.id for _card, leg in legs], layout.Stages(tournament), defaultdict(list)
    found = {(link.subject_id, link.side): link for link in live_links(ids)}
    for match, name in Seat.objects.filter(match__in=ids).values_list("match", "player__name"):
        seats[match].append(name)
    return [
        {
            "card": card,
            "leg": leg,
            "stage": stages.of(card),
            "seats": seats[leg.id],
            "link": found.get((leg.id, WHOLE_TABLE)),
            "sides": [
                (side.name, found.get((leg.id, leg.entrants.index(side.ids) + 1)))
                for side in card.sides
                if side.ids in leg.entrants
            ],
        }
        for card, leg in legs
    ]
