from django.contrib.auth.models import User

from tests.support.console import Staff


def test_a_search_has_an_address_that_only_its_login_can_read(api):
    staff = Staff(api, "compliance")
    address = staff.client.post(f"{staff.url('requests')}?show=closed&page=3", {"reference": "quillharbour"}).url
    assert "quillharbour" not in address
    assert ("show=closed" in address, "page=" in address) == (True, False)
    assert 'value="quillharbour"' in staff.client.get(address).content.decode()

    staff.client.logout()
    staff.client.force_login(User.objects.get(pk=staff.user.pk), "django.contrib.auth.backends.ModelBackend")
    page = staff.client.get(address).content.decode()
    assert ("quillharbour" in page, "Search again" in page) == (False, True)


def test_a_search_too_long_for_an_address_is_refused(api):
    assert "too long to search for" in Staff(api).read("subjects", post={"q": "x" * 5000})
