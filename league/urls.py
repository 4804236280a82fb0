from django.urls import path

from .views import captains, clubs, hall, players, scoring, seasons, sharing, sheets, tournaments

urlpatterns = [
    path("", clubs.home, name="home"),
    path("clubs/<int:pk>/", clubs.club, name="club"),
    path("players/<slug:handle>/", clubs.player, name="player"),
    path("tournaments/<int:pk>/", tournaments.overview, name="tournament"),
    path("tournaments/<int:pk>/standings/", tournaments.standings, name="standings"),
    path("tournaments/<int:pk>/bracket/", tournaments.bracket, name="bracket"),
    path("tournaments/<int:pk>/cross-table/", tournaments.cross_table, name="cross-table"),
    path("tournaments/<int:pk>/matches/", tournaments.matches, name="matches"),
    path("tournaments/<int:pk>/entrants/<int:entrant_id>/", tournaments.entrant, name="entrant"),
    path("seasons/<int:pk>/", seasons.tables, name="season"),
    path("seasons/<int:pk>/fixtures/", seasons.fixtures, name="season-fixtures"),
    path("matches/<int:pk>/", sheets.match, name="match"),
    path("matches/<int:pk>/replay/", sheets.replay, name="replay"),
    path("tournaments/<int:pk>/find/", hall.find, name="find"),
    path("tournaments/<int:pk>/projector/", hall.projector, name="projector"),
    path("tournaments/<int:pk>/sign-up/", players.sign_up, name="sign-up"),
    path("tournaments/<int:pk>/standings/embed/", sharing.embedded, {"what": "standings"}, name="embed-standings"),
    path("tournaments/<int:pk>/bracket/embed/", sharing.embedded, {"what": "bracket"}, name="embed-bracket"),
    path("tournaments/<int:pk>/calendar.ics", sharing.tournament_calendar, name="tournament-calendar"),
    path("teams/<slug:handle>/calendar.ics", sharing.team_calendar, name="team-calendar"),
    path("players/<slug:handle>/calendar.ics", sharing.player_calendar, name="player-calendar"),
    path("s/<slug:key>/", scoring.score_page, {"scope": "side"}, name="side-link"),
    path("t/<slug:key>/", scoring.score_page, {"scope": "table"}, name="table-link"),
    path("p/<slug:key>/", players.player_page, name="player-link"),
    path("c/<slug:key>/", captains.captain_page, name="captain-link"),
    path("c/<slug:key>/nights/<int:pk>/", captains.night_page, name="captain-night"),
    path("u/<slug:key>/", players.sign_up_page, name="sign-up-link"),
]
