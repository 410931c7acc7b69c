"""The audit page, its CSV file and `GET /audit` list the same rows."""

import csv
import io
from datetime import UTC, datetime

import pytest

from memory.content.content_json import iso
from memory.models import AuditEvent
from memory.tenancy.subjects import find_subject
from tests.support.console import Staff


@pytest.fixture
def staff(api):
    return Staff(api, "compliance")


@pytest.fixture
def ids(api):
    """A visitor was merged into Ada, and Carla was erased."""
    people = ("ada", "visitor", "bruno", "carla")
    for user_id in people:
        api.send("Mail a@example.org", user_id=user_id)
    api.send("Call +351 912 345 678", user_id="visitor")
    with api.scope():
        found = {user_id: str(find_subject(user_id).id) for user_id in people}
        for moment in ("2020-02-29T23:59:59.9", "2020-03-01T00:00", "2020-03-01T23:59:59.9", "2020-03-02T00:00"):
            at = datetime.fromisoformat(moment).replace(tzinfo=UTC)
            AuditEvent.objects.create(actor="system", action="backup_made", timestamp=at)
    api.post("/users/merge", user_id="visitor", into="ada")
    api.post("/users/forget", user_id="carla")
    api.patch("/settings", timezone="America/Sao_Paulo")
    return found


def read_file(staff, **filters):
    text = staff.read("audit_csv", post={"action": ""} | filters)
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_page_names_the_member_whom_a_row_is_about(api, staff):
    viewer = Staff(api, "viewer")
    assert f"user: {viewer.user.username}" in staff.read("audit")


def test_the_page_the_file_and_the_api_agree_under_each_filter(api, staff, ids):
    for filters, expected in (
        ({"user_id": "ada"}, 4),
        ({"subject": ids["ada"]}, 4),
        ({"subject": ids["visitor"]}, 4),
        ({"subject": ids["carla"], "user_id": "bruno"}, 1),
        ({"subject": ids["carla"], "action": "pii_anonymization"}, 1),
        ({"type": "PHONE_NUMBER"}, 1),
        ({"since": "2020-03-01", "until": "2020-03-01"}, 2),
    ):
        listed = [(row["timestamp"], row["action"]) for row in api.get("/audit", **filters)["results"]]
        assert len(listed) == expected, filters
        for send in (staff.client.get, staff.client.post):
            page = send(staff.url("audit"), filters, follow=True).context["rows"]
            assert [(iso(event.timestamp), event.action) for event in page] == listed, filters
            text = send(staff.url("audit_csv"), filters, follow=True).content.decode("utf-8-sig")
            file = csv.DictReader(io.StringIO(text))
            assert [(row["time"], row["action"]) for row in file] == listed, filters


def test_an_unknown_user_id_exports_nothing_and_says_why(api, staff, ids):
    assert len(read_file(staff, user_id="bruno")) == 1
    for name in ("audit", "audit_csv"):
        assert "No subject has that user id" in staff.read(name, user_id="nobody")
    assert api.get("/audit", user_id="nobody")["results"] == []


def test_the_export_button_sends_the_fields_as_they_stand(staff):
    page = staff.read("audit")
    assert 'id="filters"' in page
    assert f'form="filters" formaction="{staff.url("audit_csv")}"' in page


def test_a_merged_persons_rows_show_under_the_subject_that_they_joined(api, staff, ids):
    [row] = api.get("/audit", type="PHONE_NUMBER")["results"]
    [line] = read_file(staff, type="PHONE_NUMBER")
    for each in (row, line):
        assert (each["subject"], each["recorded_subject"]) == (ids["ada"], ids["visitor"])
    assert "gone, " in staff.read("audit", subject=ids["carla"])
    page = staff.read("audit", subject=ids["visitor"])
    assert "gone, " not in page
    assert page.count(f'<a href="{staff.url("subject", ids["ada"])}">ada</a>') == 4
    assert 'name="user_id" value="ada"' in page


def test_a_subjects_audit_trail_has_the_rows_of_its_export(staff, ids):
    trail = staff.client.get(staff.url("subject_audit", ids["bruno"])).context["rows"]
    actions = [row["action"] for row in read_file(staff, subject=ids["bruno"])]
    assert [event.action for event in trail] == actions == ["subject_viewed", "pii_anonymization"]
