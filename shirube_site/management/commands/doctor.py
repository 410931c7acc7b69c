from typing import Any

from shirube_site.ops.doctor.examination import examine
from shirube_site.ops.doctor.findings import Level
from shirube_site.runtime.backend.base import start_watchdog
from shirube_site.runtime.command import ShirubeCommand
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError


class Command(ShirubeCommand):
    help = "Check the database, models, providers and settings, and say how to fix each. It changes nothing."

    def handle(self, **options: Any) -> None:
        if not uses_embedded_database():
            start_watchdog()
        failures = 0
        for finding in examine():
            self.stdout.write(f"{finding.level:<6}{finding.topic:<14}{finding.text}")
            self.stdout.flush()
            failures += finding.level == Level.FAIL
        if failures:
            raise StartupError(f"{failures} check(s) failed.")
