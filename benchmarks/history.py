"""A running tournament's pages, with 100,000 old matches in its club and with none: `python -m benchmarks.history`.

Two real servers answer in turn, so that the machine's moods fall on both alike. Every request is signed in, which
takes it past the shared copies, and follows a new result.
"""

import asyncio
import statistics
import subprocess
import sys
import time
from urllib.parse import urlsplit

from .hall import Hall, hall
from .wire import Connection

TABLES, TURNS = 32, 25
ADD_OLD_MATCHES = """
import django; django.setup()
from benchmarks.old_matches import add_old_matches, add_old_paperwork, analyse
from clubs.models import Club
from league.services.ratings import update_ratings
club = Club.objects.get()
add_old_matches(club, rounds=True); analyse(); add_old_paperwork(club); update_ratings(club); analyse()
"""


async def pages_of(place: Hall) -> tuple[Connection, dict[str, str]]:
    connection = Connection(place.server.port, Authorization=f"Bearer {place.made['token']}")
    signed_in = await connection.send(urlsplit(place.made["sign_in"]).path)
    connection.headers["Cookie"] = "; ".join(cookie.partition(";")[0] for cookie in signed_in.cookies)
    match, desk = place.matches()[-1], f"/admin/league/tournament/{place.tournament}"
    entrant = match["sides"][0]["entrants"][0]
    return connection, {
        **{name: f"{place.page}{name}/" for name in ("standings", "matches", "projector", "find")},
        "an entrant": f"{place.page}entrants/{entrant}/",
        "a score sheet": urlsplit(match["sides"][0]["link"]).path,
        "a player's link": urlsplit(next(iter(place.call(f"entrants/{entrant}/private/")["links"].values()))).path,
        **{f"the admin's {name}": f"{desk}/{name}/" for name in ("desk", "entry", "entrants", "history")},
        **{f"the API's {name}": f"/api/v1{place.page}{name}/" for name in ("standings", "matches")},
    }


async def compare(*places: Hall) -> None:
    opened = [await pages_of(place) for place in places]
    times: dict[str, list[list[float]]] = {name: [[], []] for name in ("a result", *opened[0][1])}
    for turn, matches in enumerate(zip(*(place.matches()[:TURNS] for place in places), strict=True)):
        for name in times:
            for index in (turn % 2, 1 - turn % 2):
                (connection, pages), start = opened[index], time.perf_counter()
                if name in pages:
                    assert (await connection.send(pages[name])).status == 200, name
                else:
                    places[index].call(f"matches/{matches[index]['id']}/totals/", {"points": [104, 61]})
                times[name][index].append(time.perf_counter() - start)
    for name, both in times.items():
        new, old = map(statistics.median, both)
        print(f"{name}: {new * 1000:.1f} ms with none, {old * 1000:.1f} ms with 100,000: {old / new:.2f} times")


if __name__ == "__main__":
    with hall() as new, hall() as old:
        subprocess.run([sys.executable, "-c", ADD_OLD_MATCHES], env=old.server.environment, check=True)
        for place in (new, old):
            place.start(TABLES)
        asyncio.run(compare(new, old))
