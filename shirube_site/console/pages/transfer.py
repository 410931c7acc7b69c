"""Import and export. Importing is editing data; an export holds personal data, and takes the right to privacy work."""

from pathlib import Path
from tempfile import NamedTemporaryFile

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from rest_framework import serializers as s

from memory.api.downloads import respond_with_file
from memory.api.fields import Id, Input
from memory.lib.errors import Invalid, NotFound
from memory.lib.limits import MAX_BODY_BYTES, MAX_IMPORT_BYTES
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.pages.transfer_wording import KINDS, OUTCOMES, reword
from shirube_site.console.routing import ConsoleRequest, action, page, show
from shirube_site.console.user_ids import trim_user_id
from shirube_site.integrations.transfer.dates import Order
from shirube_site.integrations.transfer.exporting import TenantExport, export_subject
from shirube_site.integrations.transfer.importing import import_file
from shirube_site.integrations.transfer.report import Report
from shirube_site.integrations.transfer.validation import Options

# The rest of the form has to fit in the request too.
MAX_FILE_BYTES = MAX_IMPORT_BYTES - 4096
# A small ZIP is read in the web process, at many times this size in memory. A large one has a process of its own.
MAX_UNPACKED_BYTES = 8 * MAX_BODY_BYTES


class ImportForm(Input):
    user_id = Id(allow_blank=True, default="")
    persons = s.ListField(child=Id(), max_length=100, default=list)
    dates = s.ChoiceField([order.value for order in Order], default=None)
    dry_run = s.BooleanField(default=False)


class ExportForm(Input):
    user_id = Id(default=None)


@page("transfer/", "transfer")
def show_transfer(request: ConsoleRequest) -> HttpResponse:
    return show(request, "transfer/page", "Import and export", max_bytes=MAX_FILE_BYTES)


@action("transfer/import/", "import_file", Right.DATA)
def upload(request: ConsoleRequest) -> HttpResponse:
    """Answers with the report alone, which the page puts beside the form, so that the file stays chosen."""
    form = read_form(request.POST, ImportForm)
    if "file" not in request.FILES:
        raise Invalid("Choose a file.")
    options = Options(
        trim_user_id(request.actor.tenant, form["user_id"]) or None,
        form["dates"] and Order(form["dates"]),
        persons=tuple(form["persons"]),
        max_unpacked=MAX_IMPORT_BYTES if int(request.META["CONTENT_LENGTH"]) > MAX_BODY_BYTES else MAX_UNPACKED_BYTES,
    )
    # SQLite reads only from a path. The file is for this user alone, and goes with the request.
    with NamedTemporaryFile(prefix="shirube-import-") as file:
        file.writelines(request.FILES.getlist("file")[0].chunks())
        file.flush()
        try:
            report = import_file(actor=request.actor, path=Path(file.name), options=options, dry_run=form["dry_run"])
        except Invalid as error:
            raise Invalid(reword(error.message)) from None
    return JsonResponse({"html": _render_report(report)})


def _render_report(report: Report) -> str:
    worded = {
        "outcomes": OUTCOMES.values(),
        "table": [(KINDS.get(kind, kind), counts) for kind, counts in report.table],
        "stopped": reword(report.stopped),
        "notes": list(map(reword, report.notes)),
        "problems": list(map(reword, report.problems)),
    }
    return render_to_string("console/transfer/report.html", {"report": report, **worded})


@action("transfer/export/", "export_data", Right.PRIVACY)
def download(request: ConsoleRequest) -> HttpResponseBase:
    user_id = read_form(request.POST, ExportForm)["user_id"]
    if user_id is not None and request.actor.tenant.require_second_approver:
        raise Invalid("Someone else must approve the export of one person's data. Open a privacy request for it.")
    if user_id is None:
        return respond_with_file(request, iter(TenantExport(actor=request.actor)), "tenant.json", "application/json")
    try:
        chunks = export_subject(actor=request.actor, user_id=trim_user_id(request.actor.tenant, user_id))
    except NotFound:
        raise Invalid("No subject has this user id. Look it up on the Subjects page.") from None
    return respond_with_file(request, chunks, "subject.json", "application/json")
