"""Lists as pages: {"next": URL or null, "results": […]}."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import pagination, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

MAX_PAGE_SIZE = 500


class PageQuery(serializers.Serializer):
    page_size = serializers.IntegerField(min_value=1, default=100, help_text=f"Up to {MAX_PAGE_SIZE} are given.")
    after = serializers.IntegerField(min_value=0, max_value=2**63 - 1, default=0, help_text="As given in `next`.")


class Pages(pagination.BasePagination):
    """Stored rows are paged by id, so that finishing the matches on one page never hides those on the next."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        size, after = min(query.validated_data["page_size"], MAX_PAGE_SIZE), query.validated_data["after"]
        stored = isinstance(queryset, QuerySet)
        rows = list((queryset.filter(pk__gt=after).order_by("pk") if stored else queryset[after:])[: size + 1])
        self.next = None
        if len(rows) > size:
            last = rows[size - 1].pk if stored else after + size
            self.next = replace_query_param(request.build_absolute_uri(), "after", last)
        return rows[:size]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["next", "results"],
            "properties": {"next": {"type": "string", "format": "uri", "nullable": True}, "results": schema},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            {"name": name, "in": "query", "description": field.help_text, "schema": {"type": "integer"}}
            for name, field in PageQuery().fields.items()
        ]
