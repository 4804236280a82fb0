import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.site.settings")

application = get_wsgi_application()

# Import every view now, and exempt it all from garbage collection: sweeping it was a quarter of a big page's time.
get_resolver().check()
gc.freeze()
