from typing import Any

from django.contrib.auth.models import User

from shirube_site.runtime.command import ShirubeCommand, open_database
from shirube_site.runtime.downloads import fetch_models
from shirube_site.runtime.processes import end_descendants_with_parents


class Command(ShirubeCommand):
    help = "Prepare or upgrade the database, and fetch the models. Safe to repeat."

    def handle(self, **options: Any) -> None:
        end_descendants_with_parents()
        with open_database(prepare=True):
            fetch_models()
            self.stdout.write("The database and the models are ready.")
            if not User.objects.filter(is_superuser=True).exists():
                self.stdout.write(
                    "There is no administrator yet: `shirube serve` or `shirube createsuperuser` adds one."
                )
