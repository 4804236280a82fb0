"""The entry point of the `tranca` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # Not setdefault: a shell that is set up for another Django project must not choose Tranca's settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "league.site.settings"
    try:
        execute_from_command_line(["tranca", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"tranca: {error}")
