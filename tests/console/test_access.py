import uuid

import pytest
from django.contrib.auth.models import User
from django.test import Client

from memory.subjects import find_subject
from memory.tenancy.members import add_member

SCRIPT = "<script>alert(1)</script>"


def log_in(api, role="viewer"):
    user = User.objects.create(username=uuid.uuid4().hex)
    add_member(actor=api.actor, user=user, role=role)
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def urls(api):
    api.say(f"I use Rust. {SCRIPT}", user_id=SCRIPT)
    api.remember(SCRIPT, user_id=None, scope="shared")
    with api.scope():
        subject = find_subject(SCRIPT)
    return [f"/admin/{api.tenant.id}/{page}/" for page in ("subjects", f"subjects/{subject.id}", "shared", "audit")]


def test_a_member_sees_each_page_and_stored_text_stays_text(api, urls):
    client = log_in(api)
    pages = [client.get(url).content.decode() for url in urls]
    assert ["&lt;script&gt;alert(1)" in page for page in pages] == [True, True, True, False]
    assert not any(SCRIPT in page for page in pages)
    assert len(api.get("/audit", action="subject_viewed", user_id=SCRIPT)["results"]) == 1


def test_an_outsider_gets_a_404_and_a_stranger_the_login(api, outsider, urls):
    client = log_in(outsider, "owner")
    for url in [*urls, urls[1].replace(str(api.tenant.id), str(outsider.tenant.id))]:
        assert client.get(url).status_code == 404
        assert Client().get(url)["Location"].startswith("/admin/login/")
    assert api.tenant.name not in client.get("/", follow=True).content.decode()
