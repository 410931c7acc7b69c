from typing import Any

from shirube_site.ops.compaction import compact
from shirube_site.runtime.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Rewrite the tables, so that erased text leaves their files. Requests wait for each table in turn."

    def run(self, **options: Any) -> None:
        tables, left = compact()
        self.stdout.write(f"Rewrote {tables} tables and their indexes. Erased text can remain in:")
        for place in left:
            self.stdout.write(f"  - {place}")
