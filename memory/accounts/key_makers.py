"""Who is behind each key. Everything here runs inside a tenant scope."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from memory.models import ApiKey, Member


class KeyMakers:
    """The people and the keys that have made keys. They are few, even where every subject has a key."""

    def __init__(self) -> None:
        self._labels = set(ApiKey.objects.values_list("created_by", flat=True).distinct())
        self._keys = {f"key:{key.id}": key for key in ApiKey.objects.filter(id__in=self._list_ids("key:"))}
        self._users = {f"user:{user.pk}": user for user in User.objects.filter(pk__in=self._list_ids("user:"))}
        self._members = set(Member.objects.values_list("user", flat=True))

    def _list_ids(self, kind: str) -> list[str]:
        return [label.removeprefix(kind) for label in self._labels if label.startswith(kind)]

    def _find_origin(self, maker: str) -> str:
        """Whoever made the first key of the chain."""
        while maker in self._keys:
            maker = self._keys[maker].created_by
        return maker

    def name_maker(self, key: ApiKey) -> str:
        if maker := self._keys.get(key.created_by):
            return f"the key “{maker.label}”"
        if user := self._users.get(key.created_by):
            return user.username
        return "the command line" if key.created_by == "system" else "someone unknown"

    def is_left_behind(self, key: ApiKey) -> bool:
        """Whether it still works, though the person behind it can no longer open the tenant."""
        origin = self._find_origin(key.created_by)
        user = self._users.get(origin)
        has_access = user and user.is_active and (user.is_superuser or user.pk in self._members)
        return key.works and origin.startswith("user:") and not has_access

    def select_working_keys(self, user: User) -> QuerySet[ApiKey]:
        """Those that they made, and those that their keys made, even a key that no longer works itself."""
        theirs = [label for label in self._labels if self._find_origin(label) == f"user:{user.pk}"]
        keys = ApiKey.objects.filter(created_by__in=theirs, revoked_at=None)
        return keys.exclude(expires_at__lte=timezone.now()).order_by("created_at", "id")
