"""A table of standings, laid out for a page."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from clubs.precedence import give_way
from league.ranking.measures import Field, Measure
from league.ranking.results import Verdict
from league.ranking.standings import Row
from league.services.divisions import outlooks
from league.services.standings import Standings
from league.wording import MEASURES, VERDICTS

from .figures import Heading, cell_text, columns_of


class TableShown:
    def __init__(self, ranked: Standings, rows: Sequence[Row], field: Field, *, qualifying: int = 0):
        self._ranked, self._rows, self._field, self._qualifying = ranked, rows, field, qualifying
        tournament = ranked.tournament
        self.outlooks = {} if ranked.as_of else outlooks(ranked)
        self._columns = [measure for measure in columns_of(tournament) if measure is not Measure.WINS]
        has_ties = tournament.teams or any(one.verdict is Verdict.TIED for row in rows for one in row.results)
        self._counts = [Verdict.WON, Verdict.TIED, Verdict.LOST] if has_ties else [Verdict.WON, Verdict.LOST]
        shorts = {Verdict.WON: _("W"), Verdict.TIED: _("T"), Verdict.LOST: _("L")}
        looks = dict(zip(tournament.measures, ("key", "", ""), strict=False))
        self.headings = [
            Heading(_("Played"), _("P"), "" if tournament.season_id else "more"),
            Heading(*MEASURES[Measure.WINS], looks.get(Measure.WINS, "more")),
            *(Heading(str(VERDICTS[verdict]), shorts[verdict], "more") for verdict in self._counts[1:]),
            *(Heading(*MEASURES[measure], looks.get(measure, "more")) for measure in self._columns),
        ]

    def body(self) -> SafeString:
        """Written here, because a template's loop would be most of the time that a big table takes."""
        ranked, lines = self._ranked, []
        shared = {row.rank for row, below in pairwise(self._rows) if row.rank == below.rank}
        entrants = reverse("entrant", args=[ranked.tournament.pk, 0]).removesuffix("0/")
        query = f"?as_of={ranked.as_of}" if ranked.as_of else ""
        cells = "".join(f'<td class="{heading.look}">{{}}</td>' for heading in self.headings)
        for position, row in enumerate(self._rows):
            give_way()
            listed, outlook = ranked.roll[row.entrant], self.outlooks.get(row.entrant)
            name = f'<a href="{entrants}{row.entrant}/{query}">{escape(listed.name)}</a>'
            if note := gone.get_kind_display() if (gone := listed.gone) else listed.home_club:
                name += f" <small>{escape(note)}</small>"
            figures = cells.format(*self._figures(row))
            if outlook:
                name += render_to_string("league/_outlook.html", {"outlook": outlook})
                figures += f'<td class="more form">{render_to_string("league/_form.html", {"outlook": outlook})}</td>'
            look = "qualifies" if position < self._qualifying else outlook and outlook.zone
            start = f'<tr class="{look}">' if look else "<tr>"
            rank = f"{row.rank}=" if row.rank in shared else row.rank
            lines.append(f'{start}<td>{rank}</td><th scope="row">{name}</th>{figures}</tr>\n')
        return mark_safe("".join(lines))  # The name and the note are all of users' text that it holds.

    def _figures(self, row: Row) -> list[int | str]:
        verdicts = [result.verdict for result in row.results]
        counts = [len(verdicts) - verdicts.count(None), *map(verdicts.count, self._counts)]
        return [*counts, *(cell_text(measure, row, self._field) for measure in self._columns)]
