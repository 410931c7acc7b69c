"""The texts of a large shared scope, their vectors, and questions to ask. Every text is real, and none is repeated."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from benchmarks.client import BenchmarkError
from benchmarks.ranking.histories import LOCOMO, LONGMEMEVAL, Question, read_sets
from benchmarks.speed.rivals.installing import CACHE_NAME
from memory.recall.encoder import MODEL_FILE, TOKENIZER_FILE, open_session
from memory.recall.pieces import find_sentences

MOST_TEXTS = 300_000
LEAST_CHARACTERS = 20
TEXTS_A_FILE = 10_000
TEXTS_A_BATCH = 16


def read_texts(data: Path) -> tuple[dict[str, datetime], list[Question]]:
    """LoCoMo's turns, and then LongMemEval's shortest sentences, which are the quickest to embed, in a fixed shuffle.

    Each comes with when it was said. The evidence of a LoCoMo question is given as texts. LongMemEval's
    questions come without theirs.
    """
    sets = read_sets(data)
    turns: dict[str, datetime] = {}
    questions = []
    for history in sets[LOCOMO]:
        said = {turn.id: f"{turn.name}: {turn.text}".strip() for turn in history.turns}
        turns |= {said[turn.id]: turn.said_at for turn in history.turns}
        for question in history.questions:
            evidence = frozenset(said[turn] for turn in question.evidence if turn in said)
            questions.append(Question(question.text, question.asked_at, evidence))
    sentences: dict[str, tuple[str, datetime]] = {}
    for history in sets[LONGMEMEVAL]:
        questions += [Question(each.text, each.asked_at, frozenset()) for each in history.questions]
        for turn in history.turns:
            for start, end in find_sentences(turn.text):
                if len(sentence := turn.text[start:end].replace("*", "").strip(" \t\n-#")) >= LEAST_CHARACTERS:
                    sentences.setdefault(sentence.lower().rstrip(".:!?"), (sentence, turn.said_at))
    others = sorted(sentences.values(), key=lambda each: len(each[0]))[: MOST_TEXTS - len(turns)]
    if len(turns) + len(others) < MOST_TEXTS:
        raise BenchmarkError(f"The data in {data} has fewer than {MOST_TEXTS:,} distinct texts.")
    random.Random(0).shuffle(others)
    return turns | dict(others), questions


def embed_texts(model: Path, texts: Sequence[str]) -> np.ndarray:
    """Kept on disk between runs, since all of them take a quarter of an hour."""
    folder = user_cache_path(CACHE_NAME) / "shared-vectors"
    folder.mkdir(parents=True, exist_ok=True)
    parts = []
    for start in range(0, len(texts), TEXTS_A_FILE):
        some = texts[start : start + TEXTS_A_FILE]
        path = folder / f"{hashlib.sha256(repr([model.name, *some]).encode()).hexdigest()}.npy"
        if not path.exists():
            np.save(unfinished := path.with_suffix(".new.npy"), _embed_in_batches(model, some))
            unfinished.rename(path)
        parts.append(np.load(path))
    return np.concatenate(parts)


def _embed_in_batches(model: Path, texts: Sequence[str]) -> np.ndarray:
    """Short texts take 40% less time this way. Each vector has a cosine of 0.99 with the one that a worker makes."""
    tokenizer, session = Tokenizer.from_file(str(model / TOKENIZER_FILE)), open_session(model / MODEL_FILE)
    tokenizer.no_padding()
    tokens = [tokenizer.encode(text).ids for text in texts]
    by_length = defaultdict(list)
    for place, ids in enumerate(tokens):
        by_length[len(ids)].append(place)
    vectors: dict[int, np.ndarray] = {}
    for places in by_length.values():
        for batch in (places[at : at + TEXTS_A_BATCH] for at in range(0, len(places), TEXTS_A_BATCH)):
            block = np.array([tokens[place] for place in batch])
            feed = {"input_ids": block, "attention_mask": np.ones_like(block), "token_type_ids": np.zeros_like(block)}
            vectors.update(zip(batch, session.run(None, feed)[0].mean(axis=1), strict=True))
    rows = np.array([vectors[place] for place in range(len(texts))])
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float16)
