"""What staff search for is personal, so it cannot stand in a URL. But a browser can only go back to a URL.

So a posted search is redirected to an address that holds it encrypted. The key belongs to the login, and ends with it:
after that, nothing can be read from a proxy's log or the browser's history.
"""

import json

from cryptography.fernet import Fernet, InvalidToken
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from memory.lib.errors import Invalid

PARAMETER = "search"
# Proxies refuse an address of more than about 8,000 characters.
MAX_SEALED_CHARS = 6000


def login_cipher(request: HttpRequest) -> Fernet:
    return Fernet(request.session.setdefault("search_key", Fernet.generate_key().decode()))


def redirect_to_search(request: HttpRequest) -> HttpResponse:
    typed = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
    sealed = login_cipher(request).encrypt(json.dumps(typed, ensure_ascii=False).encode()).decode()
    if len(sealed) > MAX_SEALED_CHARS:
        raise Invalid("That is too long to search for. Use fewer words.")
    query = request.GET.copy()
    query.pop("page", None)
    query[PARAMETER] = sealed
    return redirect(f"{request.path}?{query.urlencode()}")


def read_search(request: HttpRequest) -> QueryDict:
    """The query string, with the fields of its search in place of the ciphertext."""
    asked = request.GET.copy()
    for sealed in asked.pop(PARAMETER, [])[:1]:
        try:
            typed = json.loads(login_cipher(request).decrypt(sealed.encode()))
        except InvalidToken:
            messages.warning(request, "A search lasts only as long as the login that made it. Search again.")
        else:
            for name, values in typed.items():
                asked.setlist(name, values)
    return asked
