"""Walking the console in a browser, and what is asked of every page on the way."""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
DOWNLOADS = {"audit_csv", "register_csv"}

# Whatever is shown and sticks out of the window, unless it is drawn on a canvas or hidden from sight on purpose.
STICKING_OUT = """() => [...document.body.querySelectorAll("*")].filter((element) => {
    const box = element.getBoundingClientRect();
    return element.checkVisibility() && !element.closest("thead, .sh-hidden, option") && box.width > 1
        && (box.left < -1 || box.right > innerWidth + 1);
}).slice(0, 3).map((element) => element.outerHTML.slice(0, 100))"""


def name_route(url):
    return resolve(urlsplit(url).path).url_name


def walk_pages(page):
    """Follow links from the open page. Yields each route's name once, with the browser on a page of that route."""
    tenant = "/".join(page.url.split("/")[:5])
    waiting = {name_route(page.url): page.url}
    visited = set(DOWNLOADS)
    while names := [name for name in waiting if name not in visited]:
        visited.add(names[0])
        page.goto(waiting[names[0]])
        for url in page.eval_on_selector_all("a[href]", "links => links.map((link) => link.href)"):
            if url.startswith(tenant) or url.endswith("/password_change/"):
                waiting.setdefault(name_route(url), url)
        yield names[0]


def find_barriers(page):
    """What axe finds serious or critical."""
    violations = Axe().run(page).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:100]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


def find_overflow(page):
    page.set_viewport_size(PHONE)
    found = page.evaluate(STICKING_OUT)
    page.set_viewport_size(DESKTOP)
    return [f"wider than a phone: {each}" for each in found]


def list_faults(page):
    """Of the open page with all its sections unfolded, and then of each of its dialogs."""
    page.eval_on_selector_all("#content details", "all => all.forEach((details) => { details.open = true })")
    faults = find_barriers(page) + find_overflow(page)
    for dialog in page.locator("dialog").all()[:3]:
        dialog.evaluate("dialog => dialog.showModal()")
        faults += find_barriers(page) + find_overflow(page)
        dialog.evaluate("dialog => dialog.close()")
    return faults
