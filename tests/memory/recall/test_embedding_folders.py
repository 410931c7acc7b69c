import json
import shutil
import threading

import numpy as np
import pytest
from safetensors.numpy import save_file

from memory.recall import embedders
from memory.recall.calibration import REFERENCE_COSINE, UNRELATED_TEXTS, mean_cosine
from memory.recall.embedders import fetch_model, get_embedder
from tests.support.api import work
from tests.support.server import wait_until

DOG = "Our puppy chews shoes."


@pytest.fixture
def folder(database, settings, tmp_path):
    settings.SHIRUBE_MODELS_DIR = str(tmp_path / "models")
    return shutil.copytree(fetch_model("english", progress=False), tmp_path / "models" / "mine")


def refusal(api, choice):
    response = api.request("PATCH", "/settings", {"embedding_model": choice})
    assert response.status_code == 400
    assert api.get("/settings")["embedding_model"] == "english"
    return response.content.decode()


def search(api):
    found = api.post("/search", user_id="ada", query="young dog")
    return [hit["content"] for hit in found["results"]][:1], found["warnings"]


def write_bert(folder, *, scale=1.0, **config):
    """A small BERT with random weights, laid out as sentence-transformers saves one."""
    shapes = {f"embeddings.{name}_embeddings.weight": [30522, 16] for name in ("word", "position", "token_type")}
    layer = "encoder.layer.0"
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        shapes |= {f"{layer}.attention.{name}.weight": [16, 16], f"{layer}.attention.{name}.bias": [16]}
    for name in ("intermediate", "output"):
        shapes |= {f"{layer}.{name}.dense.weight": [16, 16], f"{layer}.{name}.dense.bias": [16]}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": [16], f"{name}.LayerNorm.bias": [16]}
    random = np.random.default_rng(0)
    weights = {name: (random.normal(size=shape) * scale).astype(np.float32) for name, shape in shapes.items()}
    (folder / "model.onnx").unlink()
    save_file(weights, folder / "model.safetensors")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(sizes | config))


def test_a_folder_serves_as_the_model(api, folder):
    api.remember(DOG)
    api.patch("/settings", embedding_model="local:mine")
    work()
    settings = api.get("/settings")
    assert (settings["embedding_model"], settings["reembedding"]) == ("local:mine", None)
    assert search(api) == ([DOG], [])


def test_bert_weights_are_converted_and_other_weights_refused(api, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_bert(shutil.copytree(folder, folder.with_name("other")), model_type="roberta")
    assert "Only float32 BERT" in refusal(api, "local:other")
    write_bert(folder, model_type="bert")
    api.patch("/settings", embedding_model="local:mine")
    work("embed")
    assert get_embedder(api.actor.tenant.embedding_model).embed(["tea"]).shape == (1, 16)


@pytest.mark.parametrize("scale", [0, np.nan])
def test_weights_whose_vectors_pgvector_cannot_hold_are_refused(api, folder, tmp_path, monkeypatch, scale):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_bert(folder, scale=scale, model_type="bert")
    assert "zero or not finite" in refusal(api, "local:mine")


@pytest.mark.parametrize("name", ["", ".", "..", "../models/mine", "mine/", "{folder}", "http://127.0.0.1/mine"])
def test_only_a_folders_name_is_taken(api, folder, name):
    assert "folder's name" in refusal(api, "local:" + name.format(folder=folder)[:100])


def test_a_bad_choice_is_refused_with_its_cause(api, folder, settings):
    assert "choose english" in refusal(api, "klingon")
    assert "no folder called theirs" in refusal(api, "local:theirs")
    (folder / "model.onnx").write_text("cut short")
    damaged = refusal(api, "local:mine")
    assert ("damaged" in damaged, str(folder) in damaged) == (True, False)
    (folder / "tokenizer.json").unlink()
    assert "must hold tokenizer.json" in refusal(api, "local:mine")
    settings.SHIRUBE_MODELS_DIR = ""
    assert "needs SHIRUBE_MODELS_DIR" in refusal(api, "local:mine")


def test_replaced_files_are_not_used_until_the_model_is_chosen_again(api, folder, monkeypatch):
    api.patch("/settings", embedding_model="local:mine")
    api.remember(DOG)
    shutil.copytree(fetch_model("multilingual", progress=False), folder, dirs_exist_ok=True)
    monkeypatch.setattr(embedders, "_loaded", {})  # As after a restart.
    assert search(api)[1] == ["keywords_only"]
    assert api.patch("/settings", embedding_model="local:mine")["reembedding"]["done"] == 0
    work()
    assert search(api) == ([DOG], [])


def test_a_process_without_the_model_answers_while_it_fetches_it_once(api, folder, tmp_path, monkeypatch):
    api.remember(DOG)
    may_finish, downloads = threading.Event(), []

    def download(spec, scratch, progress):
        downloads.append(spec)
        may_finish.wait(60)
        return folder

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(embedders, "_loaded", {})
    monkeypatch.setattr(embedders, "_download", download)
    assert search(api)[1] == search(api)[1] == ["keywords_only"]
    may_finish.set()
    wait_until(lambda: search(api) == ([DOG], []), "the model")
    assert len(downloads) == 1


def test_the_reference_for_calibration_is_what_english_gives(database):
    assert mean_cosine(get_embedder("english").embed(UNRELATED_TEXTS)) == pytest.approx(REFERENCE_COSINE, abs=0.005)
