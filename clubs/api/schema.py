"""What every route has in common in the OpenAPI schema."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from .errors import ErrorsSerializer


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "clubs.api.access.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A club's token, from its admin or `create_club`."}


class Schema(AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        errors = OpenApiResponse(ErrorsSerializer, "400: it can't be right. 409: it conflicts with the present state.")
        return {**super()._get_response_bodies(direction), "4XX": self._get_response_for_code(errors, "4XX")}
