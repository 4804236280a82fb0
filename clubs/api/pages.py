"""Lists as pages: {"next": URL or null, "results": […]}."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework import pagination, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from clubs.errors import Refused

MAX_PAGE_SIZE = 500


class PageQuery(serializers.Serializer):
    page_size = serializers.IntegerField(min_value=1, default=100, help_text=f"Up to {MAX_PAGE_SIZE} are given.")
    after = serializers.IntegerField(min_value=0, max_value=2**63 - 1, default=0, help_text="As given in `next`.")
    beyond = serializers.CharField(default="", trim_whitespace=False, help_text="As given in `next`.")


class Pages(pagination.BasePagination):
    """A page starts after the last row's values, so that a change to one page never hides rows on the next."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        size, after, beyond = query.validated_data.values()
        size, column, stored = min(size, MAX_PAGE_SIZE), view.order.removeprefix("-"), isinstance(queryset, QuerySet)
        rows = list((_rest(queryset, view.order, after, beyond) if stored else queryset[after:])[: size + 1])
        self.next = None
        if len(rows) > size:
            last = rows[size - 1]
            self.next = replace_query_param(request.build_absolute_uri(), "after", last.pk if stored else after + size)
            if column != "pk":
                self.next = replace_query_param(self.next, "beyond", str(getattr(last, column)))
        return rows[:size]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["next", "results"],
            "properties": {
                "next": {"type": "string", "format": "uri", "nullable": True, "example": None},
                "results": schema,
            },
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        kinds = {serializers.IntegerField: "integer", serializers.CharField: "string"}
        return [
            {"name": name, "in": "query", "description": field.help_text, "schema": {"type": kinds[type(field)]}}
            for name, field in PageQuery().fields.items()
        ]


def _rest(rows: QuerySet, order: str, after: int, beyond: str) -> QuerySet:
    column, further = order.removeprefix("-"), "lt" if order.startswith("-") else "gt"
    rows, later = rows.order_by(order, order.replace(column, "pk")), Q(**{f"pk__{further}": after})
    if not after:
        return rows
    if column == "pk":
        return rows.filter(later)
    reader = serializers.FloatField() if column == "rating" else serializers.DateTimeField()
    try:
        value = beyond if column == "sort_name" else reader.to_internal_value(beyond)
    except serializers.ValidationError as error:
        raise Refused("bad_page", _("Follow `next` as it was given."), "beyond") from error
    return rows.filter(Q(**{f"{column}__{further}": value}) | Q(later, **{column: value}))
