from django.utils.translation import gettext_noop

from clubs.text import REASON_LENGTH, clean_text
from league.models import Announcement, Tournament

from .changing import changing, note_in


def announce(tournament: Tournament, text: str) -> Announcement:
    with changing(tournament, keep_draft=True):
        made = tournament.announcements.create(text=clean_text(text, field="text", longest=REASON_LENGTH))
        note_in(tournament, gettext_noop("Announced: %(text)s"), text=made.text)
        return made


def take_down(announcement: Announcement) -> None:
    with changing(announcement.tournament, keep_draft=True):
        announcement.delete()
        note_in(announcement.tournament, gettext_noop("Took down: %(text)s"), text=announcement.text)
