"""Small pieces of the console's templates."""

import re
import shlex
from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from memory.compliance.groups import group_counts, title_groups
from shirube_site.console.conflicts import digest
from shirube_site.console.routing import url_for

register = template.Library()

UUID_TAIL = re.compile(r"(?<=^[0-9a-f]{8})-[0-9a-f-]{27}$")


@register.simple_tag(takes_context=True)
def to(context: Any, name: str, *args: object) -> str:
    """The URL of a console route in the current tenant."""
    return url_for(context["request"], name, *args)


@register.simple_tag
def seen(state: Any) -> str:
    """For a form that overwrites `state`: see `conflicts`."""
    return format_html('<input type="hidden" name="seen" value="{}">', digest(state))


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<span class="material-symbols-outlined" aria-hidden="true">{}</span>', name)


@register.filter
def ago(moment: datetime | None) -> str:
    if moment is None:
        return "never"
    text = "just now" if (timezone.now() - moment).total_seconds() < 60 else f"{timesince(moment, depth=1)} ago"
    return format_html('<time datetime="{}" title="{} UTC">{}</time>', moment.isoformat(), f"{moment:%F %T}", text)


@register.filter
def words(code: str) -> str:
    """A code such as long_term, to be read."""
    return code.replace("_", " ").replace("pii ", "PII ")


@register.filter
def outline(details: dict[str, Any]) -> str:
    """An audit row's details in a line: ids cut short, and counts added up."""

    def brief(value: Any) -> str:
        if isinstance(value, dict):
            return f"{sum(value.values()):,} rows"
        return ", ".join(map(brief, value)) if isinstance(value, list) else UUID_TAIL.sub("", str(value))

    return "; ".join(f"{words(name)}: {brief(value)}" for name, value in details.items())


@register.filter
def grouped(counts: dict[str, int]) -> list[tuple[str, int]]:
    """Rows by store, as the titles and totals of their groups."""
    return title_groups(group_counts(counts))


@register.filter
def number(value: int) -> str:
    return f"{value:,}"


@register.filter
def shell(text: str) -> str:
    """As one word of a command that can be pasted. Its element needs `sh-text`, or double spaces are lost."""
    return shlex.quote(text)


@register.filter
def lookup(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)
