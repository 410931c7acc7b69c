import io

import pytest
from django.core.management import load_command_class

from memory.accounts.tenants import create_tenant, delete_tenant, find_tenant
from memory.models import Installation, Tenant
from shirube_site.ops.demo import load_demo_once
from tests.support.api import Api
from tests.support.console import Staff


@pytest.fixture
def demo(make_tenant):
    Installation.objects.update(had_demo=False)
    key = load_demo_once()
    return Api(find_tenant("demo"), key)


def test_a_deleted_demo_stays_deleted_until_it_is_asked_for(demo):
    delete_tenant(tenant=demo.tenant, confirm="demo")

    assert load_demo_once() is None
    assert not Tenant.objects.exists()
    command = load_command_class("shirube_site", "tenant")
    command.stdout = io.StringIO()
    command.run(action="demo")
    again = Api(find_tenant("demo"), command.stdout.getvalue().split()[-1])
    assert "ada" in [user["user_id"] for user in again.get("/users")["results"]]


def test_the_demo_is_not_added_beside_a_tenant_of_its_name(make_tenant):
    Installation.objects.update(had_demo=False)
    create_tenant(name="Demo")

    assert load_demo_once() is None


def test_the_console_opens_the_demo_until_ones_own_tenant_holds_data(demo):
    own = Api.for_new_tenant("default")
    client = Staff(own, "administrator").client
    assert client.get("/admin/")["Location"] == f"/admin/{demo.tenant.id}/"
    own.send("Hello")

    assert client.get("/admin/")["Location"] == f"/admin/{own.tenant.id}/"
