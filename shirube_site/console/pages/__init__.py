"""The console's pages and actions. Every module here is imported, and declares its own URLs: see `routing`.

To add a page, declare each URL with `@page` or `@action` and the right that it needs, and call the services that the
API calls. A page that
- shows someone's data calls `record_views`;
- has a search or filters reads `request.asked`;
- overwrites stored values has `{% seen %}` in its form, and `unchanged` around the save;
- can refuse an input raises `Invalid.field` with the input's name, and the problem is shown after that input's label;
- must ask before it acts calls `ask`.

`tests/shirube_site/console/test_access.py` fails until it lists who may use the new URL. `make test-slow` follows links
to every page, runs axe on it and checks that it fits 390 px. `make fuzz` does that in the dark theme too.
"""
