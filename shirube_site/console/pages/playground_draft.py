"""What the playground needs for Back and Reload to give the page as it was.

What was sent is stored, and the address names it. What was only typed is not scrubbed, so the server may not keep it
either. The tab keeps that encrypted, and can read it only with the login that typed it, and while its subject exists.
"""

import json
from urllib.parse import urlencode

from cryptography.fernet import InvalidToken
from django.http import HttpResponse, JsonResponse

from memory.api.fields import Text
from memory.content.sessions import find_session
from memory.tenancy.subjects import find_subject, list_people
from shirube_site.agents.models import Agent
from shirube_site.console.pages.playground import MessageIn, read_typed
from shirube_site.console.routing import ConsoleRequest, page, url_for
from shirube_site.console.searches import login_cipher


class DraftIn(MessageIn):
    # The message whose context is shown, if that is a preview.
    previewed = Text(allow_blank=True, default=None)


@page("playground/draft/seal/", "playground_seal")
def seal_draft(request: ConsoleRequest) -> HttpResponse:
    draft = read_typed(request, DraftIn)
    subject, session_id = find_subject(draft["user_id"]), draft.pop("session_id")
    rows = {
        "subject": subject,
        "agent": Agent.objects.filter(name=draft["agent_name"]).first(),
        "session": subject and session_id and find_session(subject, session_id),
    }
    place = {name: str(row.id) for name, row in rows.items() if row}
    sealed = login_cipher(request).encrypt(json.dumps([place.get("subject"), draft]).encode())
    address = f"{url_for(request, 'playground')}?{urlencode(place)}".rstrip("?")
    return JsonResponse({"address": address, "sealed": sealed.decode()})


@page("playground/draft/open/", "playground_open")
def open_draft(request: ConsoleRequest) -> HttpResponse:
    try:
        subject_id, draft = json.loads(login_cipher(request).decrypt(request.asked.get("sealed", "").encode()))
    except InvalidToken:
        return JsonResponse({"draft": None})
    is_erased = subject_id and not list_people().filter(id=subject_id).exists()
    return JsonResponse({"draft": None if is_erased else draft})
