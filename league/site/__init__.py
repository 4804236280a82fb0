"""The installation as a whole: settings, URLs, the Celery app, `serve` and static files."""
