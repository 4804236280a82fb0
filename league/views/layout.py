"""Fixtures arranged for a page: named, in a bracket's columns, or in a cross table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from league.formats.plan import Section
from league.models import Fixture, Tournament
from league.ranking.standings import Row
from league.services.board import Card, Side
from league.services.roll import Listed, Roll


class Stages:
    """What each part of each draw is called: "Draw 3", "Semi-finals", "Losers' final"."""

    def __init__(self, tournament: Tournament, *, drafts: bool = False):
        self._tournament, self._drafts = tournament, drafts

    @cached_property
    def _fixtures(self) -> dict[tuple[int, Section], int]:
        published = Q() if self._drafts else Q(draw__published_at__isnull=False)
        fixtures = Fixture.objects.filter(published, draw__tournament=self._tournament)
        parts = fixtures.values_list("draw__number", "section").annotate(Count("pk")).order_by("draw__number")
        return {(draw, Section(section)): count for draw, section, count in parts}

    @cached_property
    def _losers(self) -> list[int]:
        return [draw for draw, section in self._fixtures if section is Section.LOSERS]

    @cached_property
    def draws(self) -> list[int]:
        return sorted({draw for draw, _section in self._fixtures})

    def of(self, card: Card) -> str:
        name = self.name(card.draw, card.section)
        return _("%(draw)s, group %(group)s") % {"draw": name, "group": card.group_name} if card.group else name

    def of_draw(self, draw: int) -> str:
        if self._losers:
            return _("Draw %(number)d") % {"number": draw}
        return self.name(draw, Section.KNOCKOUT) or self.name(draw, Section.TABLE)

    def headed(self, cards: Sequence[Card]) -> list[tuple[str, list[Card]]]:
        ordered = sorted(cards, key=lambda card: (card.draw, list(Section).index(card.section), card.group))
        return [(name, list(part)) for name, part in groupby(ordered, key=self.of)]

    def name(self, draw: int, section: Section) -> str:
        if section is Section.TABLE:
            return (_("Matchday %(number)d") if self._tournament.season_id else _("Draw %(number)d")) % {"number": draw}
        if not (fixtures := self._fixtures.get((draw, section))):
            return ""
        if section is Section.KNOCKOUT:
            final = _("Winners' final") if self._losers else _("Final")
            last = _("Last %(count)d") % {"count": 2 * fixtures}
            return {1: final, 2: _("Semi-finals"), 4: _("Quarter-finals")}.get(fixtures, last)
        if section is Section.LOSERS:
            turn = _("Losers' draw %(number)d") % {"number": self._losers.index(draw) + 1}
            return _("Losers' final") if draw == self._losers[-1] else turn
        return {Section.THIRD_PLACE: _("Third place"), Section.GRAND_FINAL: _("Grand final")}.get(
            section, _("Second final, if needed")
        )


def by_date(cards: Sequence[Card]) -> list[Card]:
    """Those that are postponed come last."""
    return sorted(cards, key=lambda card: (card.is_postponed, card.starts_at.timestamp() if card.starts_at else 0))


@dataclass(frozen=True)
class Column:
    name: str
    cards: list[Card]
    joins: str
    """How lines reach it from the column before: "merging" two into one, "straight", or not at all."""


def brackets(cards: Sequence[Card], stages: Stages) -> list[tuple[str, list[Column]]]:
    """The main bracket, and the losers' bracket or the match for third place, each as columns from first to last."""
    homes = {Section.LOSERS: _("Losers' bracket"), Section.THIRD_PLACE: _("Third place")}
    by_bracket: dict[str, list[Column]] = defaultdict(list)
    for name, part in stages.headed(cards):
        if part[0].section is Section.DECIDER and part[0].is_bye:
            continue
        columns = by_bracket[homes.get(part[0].section, "")]
        joins = "" if not columns else "straight" if len(columns[-1].cards) == len(part) else "merging"
        columns.append(Column(name, sorted(part, key=lambda card: card.id), joins))
    return list(by_bracket.items())


def in_pages(columns: Sequence[Column], *, across: int = 4, down: int = 8) -> Iterator[list[Column]]:
    """A bracket cut into parts that each fit a sheet of paper."""
    for start in range(0, len(columns), across):
        window = columns[start : start + across]
        parts = max(len(window[0].cards) // down, 1)
        for part in range(parts):
            yield [
                Column(one.name, one.cards[part * share : (part + 1) * share], one.joins if index else "")
                for index, one in enumerate(window)
                for share in [len(one.cards) // parts]
            ]


@dataclass(frozen=True)
class Meeting:
    card: Card
    own: Side
    other: Side

    @property
    def text(self) -> str:
        if self.card.is_forfeit and self.card.legs:
            return _("absent") if self.own.absent else pgettext("a narrow cell", "walkover")
        return "" if self.own.score is None else f"{self.own.score}–{self.other.score}"

    @property
    def look(self) -> str:
        if not self.card.is_decided:
            return "live"
        return "won" if self.own.place == 1 and not self.card.is_tie else ""


def cross_table(
    rows: Sequence[Row], cards: Sequence[Card], roll: Roll
) -> list[tuple[Row, Listed, list[list[Meeting] | None]]]:
    """For each row, its meetings with each column. An entrant's own column is None."""
    meetings = defaultdict(list)
    for card in cards:
        if not card.is_bye:
            for own, other in (card.sides, card.sides[::-1]):
                meetings[own.ids[0], other.ids[0]].append(Meeting(card, own, other))
    return [
        (row, roll[row.entrant], [None if column is row else meetings[row.entrant, column.entrant] for column in rows])
        for row in rows
    ]
