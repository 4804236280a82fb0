from typing import Any

from rest_framework import serializers

from clubs.api.schema import example
from league.ranking.measures import Measure, Number
from league.ranking.promotion import Zone
from league.ranking.results import Kind, Verdict
from league.ranking.standings import Row
from league.services.board import group_name
from league.services.divisions import outlooks
from league.services.standings import Standings

MEASURES = [str(measure) for measure in Measure]
VERDICTS = [str(verdict) for verdict in Verdict]
_ALWAYS = (
    *(Measure.POINTS_FOR, Measure.POINTS_AGAINST, Measure.DIFFERENCE, Measure.EFFECTIVENESS, Measure.TABLE_POINTS),
    *(Measure.MATCHES_FOR, Measure.MATCHES_AGAINST),
)


class StandingsQuery(serializers.Serializer):
    as_of = serializers.IntegerField(min_value=1, max_value=10_000, default=None, help_text="After this draw.")
    stage = serializers.ChoiceField(
        ["overall", "qualifying"], default="overall", help_text="Once a playoff is drawn, its places come first."
    )
    working = serializers.BooleanField(default=False, help_text="Add the results behind each row.")


class WorkingSerializer(serializers.Serializer):
    draw = serializers.IntegerField()
    fixture = serializers.IntegerField(allow_null=True)
    kind = serializers.ChoiceField([str(kind) for kind in Kind])
    verdict = serializers.ChoiceField(VERDICTS, allow_null=True)
    opponents = serializers.ListField(child=serializers.IntegerField())
    matches = serializers.ListField(child=serializers.IntegerField())
    adds = serializers.DictField(child=serializers.FloatField(), help_text="What it adds to each measure.")


@example(
    response={
        **{"rank": 1, "entrant": 7, "name": "Ana Reyes / Luis Ortega", "group": None, "status": "active", "played": 2},
        **{"won": 2, "tied": 0, "lost": 0, "points_for": 214, "points_against": 131, "difference": 83},
        **{"effectiveness": 83, "table_points": 6, "matches_for": 2, "matches_against": 0},
        **{"figures": {"wins": 2, "difference": 83, "points_for": 214}, "above_by": "wins", "deducted": 0},
    }
)
class RowSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    entrant = serializers.IntegerField()
    name = serializers.CharField()
    group = serializers.CharField(allow_null=True)
    status = serializers.CharField(help_text="active, withdrawn or disqualified")
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    tied = serializers.IntegerField()
    lost = serializers.IntegerField()
    points_for = serializers.IntegerField()
    points_against = serializers.IntegerField()
    difference = serializers.IntegerField()
    effectiveness = serializers.IntegerField()
    table_points = serializers.IntegerField()
    matches_for = serializers.IntegerField()
    matches_against = serializers.IntegerField()
    figures = serializers.DictField(child=serializers.FloatField(), help_text="The measures that the order rests on.")
    above_by = serializers.ChoiceField(MEASURES, allow_null=True, help_text="What puts this row above the next.")
    deducted = serializers.IntegerField(help_text="Table points that have been taken away.")
    in_hand = serializers.IntegerField(required=False, help_text="In a division, as are the next two.")
    form = serializers.ListField(child=serializers.ChoiceField(VERDICTS), required=False, help_text="The latest last.")
    zone = serializers.ChoiceField([str(zone) for zone in Zone], required=False, allow_null=True)
    working = WorkingSerializer(many=True, required=False)


def describe_rows(standings: Standings, *, overall: bool, working: bool) -> list[dict[str, Any]]:
    rows = standings.overall if overall else [row for rows in standings.tables.values() for row in rows]
    beside = {} if standings.as_of else {pk: vars(one) for pk, one in outlooks(standings).items()}
    return [_describe(standings, row, overall=overall, working=working) | beside.get(row.entrant, {}) for row in rows]


def _describe(standings: Standings, row: Row, *, overall: bool, working: bool) -> dict[str, Any]:
    listed, field = standings.roll[row.entrant], standings.whole_field if overall else standings.field
    described: dict[str, Any] = {
        "rank": row.rank,
        "entrant": row.entrant,
        "name": listed.name,
        "group": group_name(standings.group_of.get(row.entrant, 0)) or None,
        "status": listed.status,
        "played": row.played,
        **{str(verdict): row.count(verdict) for verdict in Verdict},
        **{str(measure): field.value(measure, row.entrant) for measure in _ALWAYS},
        "figures": {str(measure): _plain(figure) for measure, figure in row.figures.items()},
        "above_by": row.above_by,
        "deducted": field.deducted.get(row.entrant, 0),
    }
    if working:
        parts = {measure: field.parts(measure, row.entrant, row.level_with) for measure in (*_ALWAYS, *row.figures)}
        described["working"] = [
            {
                **{name: getattr(result, name) for name in ("draw", "fixture", "kind", "verdict")},
                "opponents": list(result.opponents),
                "matches": [outcome.match for outcome in result.outcomes if outcome.match],
                "adds": {str(measure): _plain(adds[index]) for measure, adds in parts.items()},
            }
            for index, result in enumerate(row.results)
        ]
    return described


def _plain(figure: Number) -> int | float:
    return int(figure) if figure.denominator == 1 else float(figure)
