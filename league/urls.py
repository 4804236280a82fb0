from django.urls import path

from .views import clubs, scoring, sheets, tournaments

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
    path("matches/<int:pk>/", sheets.match, name="match"),
    path("s/<slug:key>/", scoring.side_link, name="side-link"),
]
