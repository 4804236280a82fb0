from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from clubs.management.base import DatabaseCommand
from clubs.models import User
from clubs.services.accounts import installation, make_sign_in_path
from clubs.services.passwords import reset_link


class Command(DatabaseCommand):
    help = "Print a one-time link with which an organiser chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", metavar="USER", help="The installation's owner, unless told.")

    def handle(self, *args: Any, name: str | None, **options: Any) -> None:
        user = installation().owner if name is None else _find(name)
        # Somebody who never had a password has no name of their own either. The welcome page asks for both.
        link = reset_link(user) if user.has_usable_password() else settings.SITE_URL + make_sign_in_path(user)
        self.stdout.write(link)


def _find(name: str) -> User:
    active, name = User.objects.filter(is_active=True), User.normalize_username(name)
    if user := active.filter(username=name).first() or active.filter(username__iexact=name).first():
        return user
    raise CommandError(f"Nobody signs in as {name!r}. A club's organisers are listed in the admin, under Club.")
