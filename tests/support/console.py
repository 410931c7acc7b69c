"""Using the console: through Django's test client, and through a real browser."""

import re
import shutil
import uuid
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from playwright.sync_api import sync_playwright

from memory.accounts.members import add_member
from tests.support.needs import skip_outside_ci

# The first is Chromium without its windows and menus, which cost more to start than the page under test.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Staff:
    """A logged-in member of `api`'s tenant. With the role "administrator", the instance's, who is no member."""

    def __init__(self, api, role="owner", password=""):
        self.tenant = api.tenant
        flags = dict.fromkeys(["is_superuser", "is_staff"], role == "administrator")
        self.user = User.objects.create(username=f"{role}-{uuid.uuid4().hex[:8]}", **flags)
        if password:
            self.user.set_password(password)
            self.user.save()
        if not self.user.is_superuser:
            add_member(actor=api.actor, user=self.user, role=role)
        self.client = Client()
        self.client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    def url(self, name, *args):
        return reverse(f"admin:{name}", args=[self.tenant.id, *args])

    def read(self, name, *args, post=None, **query):
        """A page's text."""
        url = self.url(name, *args)
        response = self.client.get(url, query) if post is None else self.client.post(url, post, follow=True)
        assert response.status_code == 200, response
        return response.content.decode()

    def attempt(self, name, /, *args, **fields):
        """An action's response, as the page's script gets it."""
        return self.client.post(self.url(name, *args), fields, headers={"Accept": "application/json"})

    def seen(self, name, *args):
        """What the first form on a page remembers of the values that it overwrites."""
        return re.search(r'name="seen" value="([^"]+)"', self.read(name, *args))[1]

    def do(self, name, /, *args, **fields):
        response = self.attempt(name, *args, **fields)
        assert response.status_code == 200, response.content
        return response.json()


def is_fault(message):
    """The browser also logs each refusal of a form, which the page then explains."""
    return message.type == "error" and not re.search(r"responded with a status of (400|409)", message.text)


@contextmanager
def open_browser(base_url, *other_hosts):
    """A page in real Chromium. The test fails on a console error, an alert, or a request to another host."""
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not chromium:
        skip_outside_ci("Browser tests need Chromium on the PATH.")
    problems = []

    def answer(dialog):
        if dialog.type != "confirm":
            problems.append(f"dialog: {dialog.message}")
        dialog.accept()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page(base_url=base_url)
        page.on("console", lambda message: is_fault(message) and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        allowed = (base_url, *other_hosts, "data:")
        page.on("request", lambda request: request.url.startswith(allowed) or problems.append(request.url))
        page.on("dialog", answer)
        yield page
    assert problems == []


def log_in(page, server, tenant, role):
    """Add a member to a live server's tenant, and log in as them."""
    username = f"{role}-{uuid.uuid4().hex[:6]}"
    password = server.arrange("member", "add", tenant, username, "--role", role).split()[-1]
    enter_password(page, username, password)


def enter_password(page, username, password):
    page.goto("/")
    page.fill("[name=username]", username)
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Dashboard").wait_for()
