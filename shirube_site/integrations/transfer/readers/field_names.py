"""The names that files give to the API's fields, and the ways in which they write their values."""

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from shirube_site.context.layout import OTHER_SPEAKERS, SAID_BY
from shirube_site.integrations.mem0.entities import EXTRA_IDS, EXTRAS
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

# For each field, best first. They are compared in the form that `simplify` gives.
OWNER_NAMES = {
    "user_id": "userid user usuario idusuario usuarioid iddousuario",
    "agent_id": "agentid agent agente",
    "scope": "scope escopo",
}
CREATED_NAMES = (
    "createdat created timestamp createtime datetime date createdon criadoem datadecriacao datahora dataehora time data"
)
SESSION_NAMES = "sessionid conversationid threadid chatid session sessao conversa"
MEMORY_NAMES = OWNER_NAMES | {
    "content": "content memory text fact conteudo memoria texto",
    "type": "memorytype type tipo",
    "metadata": "metadata metadados",
    "created_at": CREATED_NAMES,
    "updated_at": "updatedat updated atualizadoem",
    "expires_at": "expiresat expirationdate expires expiry expiraem validade",
    "access_count": "accesscount acessos",
}
TYPES = {
    "longterm": "long_term",
    "longoprazo": "long_term",
    "episodic": "episodic",
    "episodica": "episodic",
    "semantic": "semantic",
    "semantica": "semantic",
}
# What the other system made for its own use.
DERIVED = {"id", "hash", "score", "embedding", "vector"}
# What programs and people write in a cell that has no value.
NOTHING = {"", "null", "none", "nan", "nat", "n/a", "#n/a", "na", "-", "\\n", "never", "nunca"}


_UUID = re.compile(r"[0-9a-f-]{36}")


@lru_cache(maxsize=4096)
def simplify(name: str) -> str:
    """ "User ID", "userId" and "user_id" are the same name, as are "Usuário" and "usuario"."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).casefold())


def is_blank(value: Any) -> bool:
    return value is None or value in ([], {}) or (isinstance(value, str) and not value.strip())


def pick(item: Mapping[str, Any], names: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields that the item has, under the API's names, and the rest of it."""
    rest = {key: value for key, value in item.items() if not is_blank(value)}
    chosen = _match_keys(tuple(rest), tuple(names.items()))
    return {field: rest.pop(key) for field, key in chosen}, rest


@lru_cache(maxsize=256)
def _match_keys(keys: tuple[str, ...], names: tuple[tuple[str, str], ...]) -> list[tuple[str, str]]:
    """The rows of a file mostly have the same keys."""
    given = {simplify(key[:100]): key for key in reversed(keys)}
    spelled = ((field, [given[name] for name in spellings.split() if name in given]) for field, spellings in names)
    return [(field, found[0]) for field, found in spelled if found]


def read_memory(contents: Contents, place: Place, item: Mapping[str, Any]) -> None:
    """One memory of a table or of a JSON list. What Shirube has no field for joins its metadata."""
    data, rest = pick(item, MEMORY_NAMES)
    for name in data.keys() - {"content", "user_id"}:
        if isinstance(data[name], str) and data[name].strip().lower() in NOTHING:
            del data[name]
    if isinstance(data.get("access_count"), str):
        data["access_count"] = _read_count(data["access_count"])
    if isinstance(data.get("scope"), str):
        data["scope"] = simplify(data["scope"])
    if isinstance(data.get("type"), str):
        data["type"] = _read_type(contents, simplify(data["type"]))
    if isinstance(data.get("metadata"), str):
        try:
            data["metadata"] = json.loads(data["metadata"]) or {}
        except (ValueError, RecursionError):
            return contents.refuse(place, 'metadata: Expected a JSON object, such as {"topic": "billing"}.')
    if any(simplify(key[:100]) in ("embedding", "vector") for key in rest):
        contents.note("The file's embeddings are not trusted, and were left out: Shirube makes its own.")
    if "memory" in item:
        _keep_as_mem0_does(data, rest)
    _mark_other_speaker(data, rest)
    rest = {key: value for key, value in rest.items() if simplify(key[:100]) not in DERIVED}
    if rest and isinstance(data.setdefault("metadata", {}), dict):
        contents.note("Fields that Shirube has no place for were kept in the metadata.")
        data["metadata"] = rest | data["metadata"]
    return contents.rows.append(Row(Kind.MEMORY, place, data))


def _keep_as_mem0_does(data: dict[str, Any], rest: dict[str, Any]) -> None:
    """Put its run and app where the mem0-compatible API looks for them."""
    data["distinct"] = True
    if isinstance(rest.get("id"), str) and _UUID.fullmatch(rest["id"]):
        data["id"] = rest["id"]
    if ids := {name: str(rest.pop(name)) for name in EXTRA_IDS if isinstance(rest.get(name), str | int)}:
        rest[EXTRAS] = ids


def _mark_other_speaker(data: dict[str, Any], rest: dict[str, Any]) -> None:
    key = next((key for key in rest if simplify(key[:100]) == "role"), None)
    if key and (role := simplify(str(rest[key])[:100])) in OTHER_SPEAKERS:
        del rest[key]
        rest[SAID_BY], data["feeds_graph"] = role, False
        data.setdefault("type", "semantic")


def _read_count(text: str) -> str | float:
    """A count is whole, so the mark in 1.200 or 1,200 can only part its thousands."""
    if re.fullmatch(r"[1-9]\d{0,2}([.,'\s]\d{3})+", text):
        return re.sub(r"\D", "", text)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text


def _read_type(contents: Contents, name: str) -> str:
    if name in ("shortterm", "curtoprazo"):
        contents.note("Short-term memories became episodic: here, short-term memory is a session's last messages.")
        return "episodic"
    return TYPES.get(name, "unknown")
