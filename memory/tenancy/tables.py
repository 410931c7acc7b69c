"""The base of every table that belongs to a tenant.

Subclassing `TenantModel` is all it takes: the model gets row-level security, and each `Link` becomes an indexed
foreign key that includes the tenant. Deletes cascade in the database, not in Django.
"""

import uuid
from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models.signals import class_prepared

from memory.tenancy.constraints import OwnedByTenant, RowSecurity, SameTenant
from memory.tenancy.scope import current_tenant_id

# The only tenant tables without row-level security. They hold no content.
READ_BEFORE_TENANT = {
    "memory.ApiKey": "The key is what tells us the tenant.",
    "memory.Member": "A login has to find the tenants that the person may open.",
    "memory.Job": "Workers look for work across tenants. A job holds ids, counts and codes.",
    "memory.Reminder": "Workers read it to find the tenants that have something due. It holds times.",
    "memory.StageStats": "Workers read it to give tenants turns. It holds counts.",
}

M = TypeVar("M", bound=models.Model)
_ST = TypeVar("_ST", contravariant=True)
_GT = TypeVar("_GT", covariant=True)


class Link(models.ForeignKey[_ST, _GT]):
    """A reference to another row of the same tenant. With `keep`, it is emptied when that row goes."""

    def __init__(self, to: Any, *, keep: bool = False, **kwargs: Any) -> None:
        self.keep = keep
        kwargs.setdefault("related_name", "+")
        kwargs.update(on_delete=models.DO_NOTHING, db_constraint=False, db_index=False)
        super().__init__(to, **kwargs)


class TenantColumn(Link[_ST, _GT]):
    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        if getattr(model_instance, self.attname) is None:
            setattr(model_instance, self.attname, current_tenant_id())
        return super().pre_save(model_instance, add)


class TenantManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(tenant_id=current_tenant_id())


class TenantModel(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    tenant = TenantColumn("memory.Tenant")

    objects: ClassVar[TenantManager[Self]] = TenantManager()

    class Meta:
        abstract = True


def _add_isolation(sender: type[models.Model], **kwargs: Any) -> None:
    if not issubclass(sender, TenantModel):
        return
    meta = sender._meta
    table = meta.db_table
    constraints = [
        *meta.constraints,
        models.UniqueConstraint(fields=["tenant", "id"], name=f"{table}_in_tenant"),
        OwnedByTenant(name=f"{table}_tenant"),
    ]
    if meta.label not in READ_BEFORE_TENANT:
        constraints.append(RowSecurity(name=f"{table}_isolation"))
    indexes = list(meta.indexes)
    keys: list[Any] = [*meta.indexes, *meta.constraints]
    indexed = {tuple(key.fields[:2]) for key in keys if hasattr(key, "fields") and key.condition is None}
    for link in meta.fields:
        if not isinstance(link, Link) or isinstance(link, TenantColumn):
            continue
        target: Any = sender if str(link.remote_field.model) == "self" else link.remote_field.model
        constraints.append(
            SameTenant(
                name=f"{table}_{link.name}_link",
                column=str(link.column),
                target=target._meta.db_table,
                on_delete="set null" if link.keep else "cascade",
            )
        )
        if ("tenant", link.name) not in indexed:
            index = models.Index(fields=["tenant", link.name])
            index.set_name_with_model(sender)
            index.condition = models.Q(**{f"{link.name}__isnull": False}) if link.null else None
            indexes.append(index)
    # makemigrations looks only at the options that are named in original_attrs.
    meta.constraints = meta.original_attrs["constraints"] = constraints
    meta.indexes = meta.original_attrs["indexes"] = indexes


class_prepared.connect(_add_isolation)
