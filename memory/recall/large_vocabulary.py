"""Running a model that knows a quarter of a million word pieces, without a copy of them all in every process.

Loaded as they come, the multilingual model's tokenizer takes 290 MB and its weights 120 MB, in each process.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from memory.recall.encoder import MAX_TOKENS, MODEL_FILE, TOKENIZER_FILE, Embedder, explaining_damage, taking_turns

MAPPED_FOLDER, WEIGHTS_FILE = "mapped", "weights"
FIRST, LAST, UNKNOWN = "<s>", "</s>", "<unk>"


class SlimTokenizer:
    """Gives the ids that an XLM-R `tokenizer.json` gives, in a tenth of the memory.

    What is large is the library's tree of all pieces. Here they are a sorted array, and for each word the library gets
    only those that occur in it. sentencepiece is small too, but it rounds scores, and so splits some words differently.
    """

    def __init__(self, file: Path) -> None:
        description = json.loads(file.read_bytes())
        vocabulary = description["model"]["vocab"]
        pieces = np.array([piece for piece, _ in vocabulary])
        self._ids = pieces.argsort()
        self._pieces = pieces[self._ids]
        self._scores = np.array([score for _, score in vocabulary])
        self._lowest, self._longest = self._scores.min(), max(len(piece) for piece, _ in vocabulary)
        self._special = {token["content"]: token["id"] for token in description["added_tokens"]}
        self._special_pattern = re.compile(f"({'|'.join(map(re.escape, self._special))})")
        description["model"]["vocab"] = vocabulary[: self._special[UNKNOWN] + 1]
        self._steps = Tokenizer.from_str(json.dumps(description))

    def encode(self, text: str) -> list[int]:
        ids = chain.from_iterable(map(self._encode_word, self._split(text)))
        return [self._special[FIRST], *islice(ids, MAX_TOKENS - 2), self._special[LAST]]

    def _encode_word(self, word: str) -> list[int]:
        if word in self._special:
            return [self._special[word]]
        # No more of it can fit, and a text without spaces is one word, however long.
        word = word[: MAX_TOKENS * self._longest]
        found = self._find_pieces(word)
        # The library scores an unknown character by the lowest score that it is given.
        scored = [(UNKNOWN, self._lowest), *((piece, self._scores[number]) for piece, number in found.items())]
        ids = [self._special[UNKNOWN], *found.values()]
        return [ids[token.id] for token in Unigram(scored, 0).tokenize(word)]

    def _split(self, text: str) -> Iterator[str]:
        for part in self._special_pattern.split(text):
            if part in self._special:
                yield part
            else:
                normal = self._steps.normalizer.normalize_str(part)
                yield from (word for word, _ in self._steps.pre_tokenizer.pre_tokenize_str(normal))

    def _find_pieces(self, word: str) -> dict[str, int]:
        """Those that occur in it, with their ids."""
        spans = ((start, start + size) for start in range(len(word)) for size in range(1, self._longest + 1))
        parts = list({word[start:end] for start, end in spans if end <= len(word)})
        nearest = self._pieces.searchsorted(parts).clip(max=len(self._pieces) - 1)
        found = zip(parts, self._pieces[nearest].tolist(), self._ids[nearest].tolist(), strict=True)
        return {part: number for part, piece, number in found if part == piece}


def load_slim(folder: Path) -> Embedder:
    mapped = folder / MAPPED_FOLDER / MODEL_FILE
    # Loading takes much more memory than running does, so processes take turns, and only the first saves the copy.
    with explaining_damage(folder), taking_turns(folder):
        if not mapped.is_file():
            _save_for_mapping(folder)
        tokenizer = SlimTokenizer(folder / TOKENIZER_FILE)
        return Embedder(folder, model_file=mapped if mapped.is_file() else None, tokenize=tokenizer.encode)


def _save_for_mapping(folder: Path) -> None:
    """Save the model a second time, with its weights in a file of their own. It appears whole or not at all.

    onnxruntime maps such a file instead of reading it, so processes share it, and a piece that no text has used takes
    no memory. Where the folder cannot be written, the model still runs from the first file.
    """
    import onnx

    with suppress(OSError), TemporaryDirectory(dir=folder, prefix="mapping-") as scratch:
        draft = Path(scratch) / MAPPED_FOLDER
        draft.mkdir()
        onnx.save(onnx.load(folder / MODEL_FILE), draft / MODEL_FILE, save_as_external_data=True, location=WEIGHTS_FILE)
        # onnx lets only its owner read the weights, and the server may run as another user.
        shutil.copymode(folder / MODEL_FILE, draft / WEIGHTS_FILE)
        draft.rename(folder / MAPPED_FOLDER)
