from django.db import models

from memory.tenancy.constraints import RemindsWorkers
from memory.tenancy.tables import TenantModel


class NotedChange(TenantModel):
    """This database has the change that the ledger's line with the same id tells of: see `memory.ledger`."""

    number = models.BigIntegerField()
    kind = models.TextField()
    at = models.DateTimeField()
    details = models.JSONField()
    # Whether its line is on disk.
    written = models.BooleanField(default=False)

    class Meta:
        constraints = [RemindsWorkers(name="remind_of_change", workers="housekeeping")]
        indexes = [
            models.Index(fields=["tenant", "number"], name="change_in_order"),
            models.Index(fields=["tenant"], condition=models.Q(written=False), name="change_unwritten"),
        ]
