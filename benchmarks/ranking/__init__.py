import os

import django

# The context is built from model instances, though none is stored.
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shirube_site.settings")
django.setup()
