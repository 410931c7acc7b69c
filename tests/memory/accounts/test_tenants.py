import pytest

from memory.accounts.tenants import create_tenant, find_tenant
from memory.lib.errors import Conflict
from memory.models import Tenant
from tests.support.database import at_once


@pytest.mark.parametrize("name", ["açme co", "AÇME CO", "Açme  Co", "AçmeCo", "Ac\u0327me Co", "Ａçme Co"])
def test_a_name_that_looks_like_another_is_refused(make_tenant, name):
    create_tenant(name="Açme Co")
    with pytest.raises(Conflict, match="already a tenant called “Açme Co”"):
        create_tenant(name=name)


def test_of_two_alike_names_that_are_asked_for_at_once_one_is_refused(make_tenant):
    def create(name):
        try:
            return create_tenant(name=name)
        except Conflict:
            return None

    assert at_once(lambda: create("acme"), lambda: create("Acme")).count(None) == 1


def test_alike_names_that_are_already_stored_each_open_their_own_tenant(api, outsider):
    for each, name in ((api, "acme"), (outsider, "Acme")):
        Tenant.objects.filter(id=each.tenant.id).update(name=name)
    outsider.patch("/settings", timezone="Europe/Lisbon")

    assert [find_tenant(name) for name in ("acme", "Acme")] == [api.tenant, outsider.tenant]
