"""The Celery app: `celery -A league.site.celery worker`, and `… beat`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.site.settings")

app = Celery("tranca")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
