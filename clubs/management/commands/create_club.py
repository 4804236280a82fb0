import json
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import transaction

from clubs.management.base import DatabaseCommand
from clubs.services.accounts import create_unnamed_organiser, make_sign_in_path
from clubs.services.clubs import create_club
from clubs.services.tokens import create_token


class Command(DatabaseCommand):
    help = "Create a club. Prints its id, an API token, and a one-time link that signs its first organiser in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--time-zone", default="UTC", help="Such as America/Santo_Domingo.")

    def handle(self, *args: Any, name: str, time_zone: str, **options: Any) -> None:
        with transaction.atomic():
            organiser = create_unnamed_organiser()
            club = create_club(name, organiser=organiser, time_zone=time_zone)
            token = create_token(club, "First token")
            sign_in = settings.SITE_URL + make_sign_in_path(organiser)
        self.stdout.write(json.dumps({"id": club.pk, "token": token, "sign_in": sign_in}))
