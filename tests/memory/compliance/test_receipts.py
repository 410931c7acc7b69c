import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from memory.compliance import fulfilment
from memory.compliance.groups import GROUP_OF, TOUCHED
from memory.compliance.receipt_files import explain_receipt, read_public_key, verify_receipt
from memory.compliance.receipts import with_signature
from memory.lib.errors import Invalid
from memory.models import PrivacyRequest
from memory.privacy.registry import STORES
from memory.privacy.signing import public_key
from tests.memory.compliance.steps import approved, audit, code, open_request, step, steps
from tests.support.api import Api


@pytest.fixture
def verify(tmp_path):
    key = public_key()

    def check(content):
        (tmp_path / "receipt.json").write_bytes(content)
        return verify_receipt(tmp_path / "receipt.json", key)

    return check


@pytest.fixture
def forgotten(api):
    api.send("I sail to Quillharbour.", user_id="quillfeather")
    return api.request("POST", "/users/forget", {"user_id": "quillfeather"})


def download(api, request):
    return api.request("GET", f"/privacy-requests/{request['id']}/receipt")


def test_every_store_is_in_a_group(database):
    assert {store.name for store in STORES.values()} - GROUP_OF.keys() == set()


def test_forget_and_the_download_give_the_same_receipt_which_names_nobody(api, forgotten, verify):
    receipt = verify(forgotten.content)
    assert verify(download(api, receipt).content) == receipt
    assert (receipt["format"], receipt["tenant"]) == ("shirube-receipt", str(api.tenant.id))
    assert (receipt["reference"], receipt["groups"]["conversations"]) == (receipt["id"][:8], 2)
    assert sum(receipt["groups"].values()) == sum(receipt["erased"].values())
    assert b"quill" not in forgotten.content.lower()


def test_changing_any_one_byte_fails(api, forgotten, verify):
    # The second flips a letter's case.
    for content, bit in ((forgotten.content, 1), (download(api, forgotten.json()).content, 32)):
        verify(content)
        for at, byte in enumerate(content):
            with pytest.raises(Invalid):
                verify(content[:at] + bytes([byte ^ bit]) + content[at + 1 :])


def test_a_repeated_or_added_field_fails_and_another_layout_does_not(forgotten, verify):
    for field, problem in ((b'{"remaining":7,', "appears twice"), (b'{"user_id":"ada",', "not valid")):
        with pytest.raises(Invalid, match=problem):
            verify(field + forgotten.content[1:])
    with pytest.raises(Invalid, match="not a receipt"):
        verify(json.dumps(with_signature({"format": "another"})).encode())
    text = json.dumps(forgotten.json(), indent=2).replace("\n", "\r\n") + "\r\n"
    assert verify(text.encode("utf-8-sig")) == verify(text.encode("utf-16")) == verify(forgotten.content)


def test_a_completed_request_verifies_whole_and_an_open_one_says_why_not(api, verify):
    api.send("Hello")
    request = approved(api, kind="access", user_id="ada", note="Inês wrote")
    assert code(download(api, request)) == "wrong_state"
    with pytest.raises(Invalid, match="no signature"):
        verify(json.dumps(request).encode())
    steps(api, request, "export")
    body = step(api, request, "run").content
    assert verify(body)["user_id"] == "ada"
    with pytest.raises(Invalid, match="not valid"):
        verify(body.replace(b'"ada"', b'"eve"'))

    before = download(api, request).content
    api.post("/users/forget", user_id="ada")
    assert download(api, request).content == before


def test_a_request_that_a_release_completed_gets_a_receipt_with_nulls(api, forgotten, verify):
    with api.scope():
        PrivacyRequest.objects.update(receipt=None, findings={})
    receipt = verify(download(api, forgotten.json()).content)
    assert (receipt["erased"]["messages"], receipt["touched"], receipt["quotes_remaining"]) == (1, None, None)
    assert explain_receipt(receipt)[-1] == "What remains in other people's records was not counted."


def test_what_erasure_touched_is_on_the_receipt_and_in_the_audit_row(api, monkeypatch):
    erase, touched = fulfilment.erase_subject, dict.fromkeys(TOUCHED, 2)
    monkeypatch.setattr(fulfilment, "erase_subject", lambda *args: replace(erase(*args), touched=touched))
    for user_id in ("ada", "ADA"):
        api.send("Hello", user_id=user_id)
    request = open_request(api, user_id="ada")
    step(api, request, "verify", user_ids=["ada", "ADA"], note="Both hers")
    done = steps(api, request, "approve", "run")
    assert done["touched"] == dict.fromkeys(TOUCHED, 4)
    assert [event["details"]["touched"] for event in audit(api, "user_forgotten")] == [touched] * 2
    assert "Such records that were kept because of a legal hold: 4" in explain_receipt(done)


def test_unreadable_files_are_named(tmp_path):
    (tmp_path / "binary").write_bytes(b"\x89PNG\xff")
    (tmp_path / "text").write_text("Hello")
    for name, problem in (("missing", "cannot be read"), ("binary", "not a text file"), ("text", "not an Ed25519")):
        with pytest.raises(Invalid, match=f"{name} .*{problem}"):
            read_public_key(tmp_path / name)


def test_the_command_verifies_with_the_published_key_and_makes_no_data_directory(api, forgotten, tmp_path):
    (tmp_path / "key.pem").write_bytes(Api(api.tenant, None).request("GET", "/receipts/public-key").content)
    (tmp_path / "good").write_bytes(forgotten.content)
    (tmp_path / "bad").write_bytes(forgotten.content.replace(b'"late":false', b'"late":true'))
    env = {"HOME": str(tmp_path), "SHIRUBE_DATA_DIR": str(tmp_path / "data"), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", "from shirube_site.cli import main; raise SystemExit(main())", "receipt", "verify"]
    good, bad = (
        subprocess.run(
            [*command, name, "--public-key", "key.pem"], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        for name in ("good", "bad")
    )
    assert (good.returncode, bad.returncode) == (0, 1)
    assert f"Erasure request {forgotten.json()['reference']}" in good.stdout and "is not valid" in bad.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"key.pem", "good", "bad"}
