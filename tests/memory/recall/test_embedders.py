import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from memory.recall.embedders import MODELS, Embedder, EmbedderError, fetch_model, get_embedder


def load(name):
    fetch_model(name, progress=False)
    return get_embedder(name)


@pytest.mark.parametrize("name", MODELS)
def test_a_paraphrase_is_nearer_than_another_topic(name):
    vectors = load(name).embed(["My car will not start.", "The vehicle broke down.", "She bakes rye bread."])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.25


def test_the_converted_model_knows_a_translation():
    english, portuguese = load("multilingual").embed(["The children are asleep.", "As crianças estão dormindo."])
    assert english @ portuguese > 0.9


@pytest.mark.parametrize("name", MODELS)
def test_a_vector_does_not_depend_on_its_batch(name):
    embedder = load(name)
    assert np.array_equal(embedder.embed(["tea"])[0], embedder.embed(["", "tea", "word " * 5000])[1])


def test_a_long_text_is_read_up_to_the_limit_of_tokens_however_many_characters_that_takes():
    words = [f"word{number}" for number in range(400)]
    dense, sparse, opening = load("english").embed([" ".join(words), (" " * 50).join(words), " ".join(words[:150])])
    assert np.array_equal(dense, sparse) and np.array_equal(dense, opening)


def test_an_unknown_model_is_named():
    with pytest.raises(EmbedderError, match=r"'klingon'.*english, multilingual, openai or local:NAME"):
        get_embedder("klingon")


def test_a_damaged_model_says_what_to_do(tmp_path):
    (tmp_path / "tokenizer.json").write_bytes((fetch_model("english", progress=False) / "tokenizer.json").read_bytes())
    (tmp_path / "model.onnx").write_text("cut short")
    with pytest.raises(EmbedderError, match="shirube setup"):
        Embedder(tmp_path)


def test_a_failed_download_is_one_line_and_leaves_nothing(tmp_path):
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    script = """
from memory.recall.embedders import EmbedderError, fetch_model
try:
    fetch_model("english", progress=False)
except EmbedderError as error:
    print(error)
"""
    with HTTPServer(("127.0.0.1", 0), Refuse) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "HF_HOME"], str(tmp_path))
        env = os.environ | home | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True, check=True)
        hub.shutdown()
    (line,) = done.stdout.splitlines()
    assert "Could not download" in line
    (models,) = tmp_path.glob("**/shirube/models")
    assert list(models.iterdir()) == []
