from django.urls import path

from . import views

urlpatterns = [
    path("sign-in/<slug:key>/", views.sign_in_link, name="sign-in-link"),
    path("invitation/<slug:key>/", views.invitation, name="invitation"),
    path("m/<slug:key>/", views.mail_page, name="mail-link"),
    path("welcome/", views.welcome, name="welcome"),
]
