import random
import subprocess
import sys

import numpy as np
import pytest
from tokenizers import Tokenizer

from memory.recall import large_vocabulary
from memory.recall.embedders import Embedder, EmbedderError, fetch_model, get_embedder
from memory.recall.encoder import MAX_TOKENS, MODEL_FILE, TOKENIZER_FILE
from memory.recall.large_vocabulary import MAPPED_FOLDER, SlimTokenizer, load_slim

TEXTS = [
    "",
    "A minha irmã mudou-se para São Paulo em março, kkkkkkkkkkkk!!!!!!!!!!!!!!!!!",
    "Escreve para <EMAIL_ADDRESS>: ﬁcamos à espera do nº ２３ 👩‍👩‍👧",
    "|------|-------------------------------|------------|",
    "<s>riscado</s> e<mask> ▁<unk>\t\r\n",
    "明日は東京で友達と会います。" * 400,
    "uma palavra atrás da outra " * 200,
]


@pytest.fixture(scope="module")
def folder():
    return fetch_model("multilingual", progress=False)


@pytest.fixture
def released_folder(folder, tmp_path):
    """As the release downloaded it."""
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (tmp_path / name).symlink_to(folder / name)
    return tmp_path


def test_ids_and_vectors_are_those_of_the_whole_tokenizer_and_model(folder):
    whole, slim = Tokenizer.from_file(str(folder / TOKENIZER_FILE)), SlimTokenizer(folder / TOKENIZER_FILE)
    whole.no_padding()
    whole.enable_truncation(MAX_TOKENS)
    chance = random.Random(0)
    parts = [*"ae \0\u0301▁", "ção", "</s>", *map(chr, chance.sample(range(0xD800), 20))]
    texts = TEXTS + ["".join(chance.choices(parts, k=8)) for _ in range(300)]

    assert list(map(slim.encode, texts)) == [whole.encode(text).ids for text in texts]
    plain = Embedder(folder, tokenize=lambda text: whole.encode(text).ids)
    assert np.array_equal(get_embedder("multilingual").embed(TEXTS[:4]), plain.embed(TEXTS[:4]))


def test_a_folder_of_the_release_takes_little_memory_that_processes_cannot_share(released_folder):
    script = """
import pathlib, sys, onnx, onnxruntime, psutil
from memory.lib.allocator import return_free_memory
from memory.recall.large_vocabulary import load_slim

before = psutil.Process().memory_info()
embedder = load_slim(pathlib.Path(sys.argv[1]))
return_free_memory()
after = psutil.Process().memory_info()
print(after.rss - after.shared - before.rss + before.shared)
"""
    assert 20e6 < int(subprocess.check_output([sys.executable, "-c", script, released_folder])) < 100e6


def test_a_folder_that_cannot_be_written_still_works(released_folder, monkeypatch):
    def refuse(**_):
        raise PermissionError

    monkeypatch.setattr(large_vocabulary, "TemporaryDirectory", refuse)

    assert np.array_equal(load_slim(released_folder).embed(["chá"]), get_embedder("multilingual").embed(["chá"]))
    assert not (released_folder / MAPPED_FOLDER).exists()


def test_a_damaged_folder_says_what_to_do(tmp_path):
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (tmp_path / name).write_text("cut short")
    with pytest.raises(EmbedderError, match="shirube setup"):
        load_slim(tmp_path)
