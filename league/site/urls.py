from importlib import import_module

from django.contrib import admin
from django.urls import include, path
from django.views.decorators.http import require_safe
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from . import passwords, status, views

# Only our own pages, since Django's users and groups are no organiser's business. And here, so that workers go without.
for app in ("clubs", "matches", "league"):
    import_module(f"{app}.admin")

schema = SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer])
api_docs = SpectacularSwaggerSplitView.as_view(url_name="schema", template_name="api_docs.html")

urlpatterns = [
    path("healthz", views.healthz),
    path("admin/", admin.site.urls),
    path("status/", status.page, name="status"),
    path("status.json", status.as_json),
    path("reset/", passwords.forgotten, name="forgotten"),
    path("reset/<uidb64>/<token>/", passwords.reset, name="reset-link"),
    path("api/v1/schema/", schema, name="schema"),
    path("api/v1/docs/", require_safe(api_docs), name="api-docs"),
    path("api/v1/", include("league.api.urls")),
    path("", include("clubs.urls")),
    path("", include("matches.urls")),
    path("", include("league.urls")),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
