from dataclasses import replace

from django.db.models import Func, IntegerField, Sum
from django.http import HttpResponse

from graphapp.models import Edge
from memory.models import Memory, Message, PrivacyRequest, unexpired
from memory.privacy.audit import Action, select_events
from memory.tenancy.subjects import list_people
from shirube_site.console.access import Right
from shirube_site.console.charts import chart_daily, chart_total, count_by_day
from shirube_site.console.health import describe_health
from shirube_site.console.routing import ConsoleRequest, page, show

REQUESTS_SHOWN = 5


@page("", "dashboard")
def show_dashboard(request: ConsoleRequest) -> HttpResponse:
    entities = Sum(Func("entities_found", function="jsonb_array_length", output_field=IntegerField()))
    facts = chart_total("Current facts", Edge.objects.filter(valid_to=None), "valid_from")
    totals = [
        chart_total("Subjects", list_people(), "created_at"),
        chart_total("Memories", Memory.objects.filter(unexpired()), "stored_at"),
        # The others count when something was stored, which for an import is much later.
        replace(facts, caption=f"{facts.caption}, by when they began"),
    ]
    written = (Message.objects.all(), Memory.objects.filter(extractor=""))
    flows = [
        chart_daily("Writes", *(count_by_day(rows, "stored_at") for rows in written)),
        chart_daily(
            "Identifiers scrubbed", count_by_day(select_events(action=Action.PII_ANONYMIZATION), "timestamp", entities)
        ),
    ]
    waiting = PrivacyRequest.objects.filter(closed_at=None).order_by("due_on")
    return show(
        request,
        "dashboard",
        "Dashboard",
        is_new=not any(chart.headline for chart in (*totals, *flows)),
        api_url=request.build_absolute_uri("/api/v1"),
        chart_rows=[totals, flows],
        due=waiting[:REQUESTS_SHOWN] if Right.PRIVACY in request.rights else [],
        open_count=waiting.count(),
        overdue_count=waiting.filter(PrivacyRequest.overdue()).count(),
        **describe_health(request.actor),
    )
