"""Players asking for a place, and the organiser's answer."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.actors import Actor, ActorKind
from clubs.errors import Conflict, Refused
from clubs.models import Link
from clubs.text import clean_text
from league.models import EntrantPlayer, SignUp, Tournament

from .changing import changing, note_in
from .entries import Entry, enter
from .pasting import player_called
from .roll import roll_of
from .settings import MAX_ENTRANTS
from .sides import pairs_of


def is_open(tournament: Tournament) -> bool:
    for_people = not (tournament.teams or tournament.job_id)
    return tournament.sign_up and tournament.status == Tournament.Status.ENTRIES and for_people


def sign_up(tournament: Tournament, *, name: str, partner: str = "", home_club: str = "", contact: str = "") -> Link:
    """Ask for a place, and get a private link that shows the answer."""
    optional = {"partner": partner, "home_club": home_club, "contact": contact}
    cleaned = {field: clean_text(text, field=field, required=False) for field, text in optional.items()}
    made = SignUp(tournament=tournament, name=clean_text(name), **cleaned)
    with changing(tournament, keep_draft=True):
        asked = list(tournament.sign_ups.filter(status=SignUp.Status.ASKED))
        if not is_open(tournament) or len(asked) >= MAX_ENTRANTS:
            raise Conflict("sign_up_closed", _("This tournament isn't taking sign-ups. Ask the organiser."))
        if made.partner and tournament.entry != Tournament.Entry.PAIR:
            raise Refused("enters_alone", _("Players enter this tournament alone."), "partner")
        entered = EntrantPlayer.objects.filter(tournament=tournament).values_list("player__name", flat=True)
        taken = {one.casefold() for one in (*entered, *(one for other in asked for one in other.names))}
        # Or anybody could try a name, and learn that a hidden player is here. The desk sees the double when approving.
        taken -= {player.name.casefold() for player in tournament.club.players.filter(hidden=True)}
        for field, one in zip(("name", "partner"), made.names, strict=False):
            if one.casefold() in taken:
                message = _("%(name)s is on the list already. If this is somebody else, add an initial or a nickname.")
                raise Conflict("entered_already", message % {"name": one}, field)
            taken.add(one.casefold())
        made.save()
        note_in(tournament, gettext_noop("Signed up"), by=Actor(ActorKind.SIDE, str(made)))
        return Link.objects.create(club_id=tournament.club_id, scope=Link.Scope.SIGN_UP, subject_id=made.pk)


def waiting_list(tournament: Tournament) -> list[SignUp]:
    """Those beyond the cap, first in line first. In a tournament of pairs, a player alone holds half a place."""
    room = _room(tournament)
    return [
        one for one in tournament.sign_ups.filter(status=SignUp.Status.ASKED) if (room := room - len(one.names)) < 0
    ]


def is_full(tournament: Tournament) -> bool:
    return _room(tournament) <= sum(len(one.names) for one in tournament.sign_ups.filter(status=SignUp.Status.ASKED))


def _room(tournament: Tournament) -> int:
    """For how many more players there are places, before any sign-up."""
    size = 2 if tournament.entry == Tournament.Entry.PAIR else 1
    staying = sum(listed.gone is None for listed in roll_of(tournament).values())
    return size * ((tournament.cap or MAX_ENTRANTS) - staying)


def approve(sign_ups: Sequence[SignUp]) -> None:
    """Enter one sign-up, or make a pair of two players who signed up alone. The organiser may go beyond the cap."""
    tournament = sign_ups[0].tournament
    with changing(tournament):
        players = [player_called(tournament.club, name, field="name") for one in sign_ups for name in one.names]
        _answer(sign_ups, SignUp.Status.APPROVED)
        if len(players) != (2 if tournament.entry == Tournament.Entry.PAIR else 1):
            raise Refused(
                "needs_partner", _("A pair is two players. Choose a partner who also signed up alone."), "partner"
            )
        who = pairs_of(tournament.club, [(players[0], players[1], "")])[0] if players[1:] else players[0]
        [entrant] = enter(tournament, [Entry(who, home_club=sign_ups[0].home_club)])
        SignUp.objects.filter(pk__in=[one.pk for one in sign_ups]).update(entrant=entrant)


def decline(declined: SignUp) -> None:
    with changing(declined.tournament, keep_draft=True):
        _answer([declined], SignUp.Status.DECLINED)
        note_in(declined.tournament, gettext_noop("Declined the sign-up of %(name)s"), name=str(declined))


def cancel(cancelled: SignUp) -> None:
    with changing(cancelled.tournament, keep_draft=True):
        _answer([cancelled], SignUp.Status.CANCELLED)
        note_in(cancelled.tournament, gettext_noop("Cancelled their sign-up"), by=Actor(ActorKind.SIDE, str(cancelled)))


def _answer(sign_ups: Sequence[SignUp], status: SignUp.Status) -> None:
    asked = SignUp.objects.filter(pk__in=[one.pk for one in sign_ups], tournament=sign_ups[0].tournament_id)
    if asked.filter(status=SignUp.Status.ASKED).update(status=status) != len(sign_ups):
        raise Conflict("answered_already", _("That sign-up has been answered already."))
