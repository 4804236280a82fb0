from django.urls import path

from .views import exhibitions

urlpatterns = [
    path("exhibitions/", exhibitions.exhibitions, name="exhibitions"),
    path("exhibitions/<int:pk>/", exhibitions.exhibition, name="exhibition"),
]
