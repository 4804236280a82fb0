from django.apps import AppConfig


class LeagueConfig(AppConfig):
    name = "league"

    def ready(self) -> None:
        from matches.events import match_event

        from .services.results import follow_match

        match_event.connect(follow_match)
