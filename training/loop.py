"""Trains one head."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.optim.lr_scheduler import LambdaLR

from memory.reading.network import ENCODER, LowerLayers, Scores
from memory.recall.embedders import fetch_model
from training.augment import Augmenter
from training.examples import Example
from training.head import NEVER, Head
from training.targets import IGNORED, make_targets

# The weights that the English encoder was converted from.
PRETRAINED, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
BATCH_TOKENS, WIDTH_STEP = 900, 4
PRETRAINED_RATE, NEW_RATE, WARM_UP = 4e-4, 2e-3, 0.05
RESUMED_RATE_SHARE = 0.5
WORD_DROPOUT = 0.3
# The share of a source's turns that one epoch reads: of those that state no fact, and of those that do.
SHARES = {
    "errands": (0.35, 1.0),
    "persona_chats": (0.35, 0.6),
    "longmemeval": (0.35, 0.65),
    "en": (0.7, 1.0),
    "pt": (0.7, 1.0),
}
LOSS_WEIGHTS = Scores(1.0, 0.2, 0.25, 2.0, 6.0, 0.5, 1.0, 0.5)  # type: ignore[arg-type]

Row = dict[str, np.ndarray]


def find_share(example: Example) -> float:
    return SHARES.get(example.source, (1.0, 1.0))[any(sentence.facts for sentence in example.sentences)]


def make_rows(lower: LowerLayers, examples: Sequence[Example]) -> list[Row]:
    pairs = [pair for example in examples for pair in make_targets(lower.tokenizer, example)]
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        states = list(pool.map(lower.encode, (window.ids for window, _ in pairs)))
    return [
        {"states": each, "shapes": np.array(window.shapes), "hashes": np.array(window.hashes)}
        | {"members": window.members, "present": np.ones(len(each), np.float32), **targets}
        for each, (window, targets) in zip(states, pairs, strict=True)
    ]


def make_batches(rows: list[Row], random: Random) -> list[list[Row]]:
    """Rows of like length go together. That saves padding, and lets torch reuse its kernels for a few shapes."""
    by_width = defaultdict(list)
    for row in random.sample(rows, len(rows)):
        by_width[math.ceil(len(row["states"]) / WIDTH_STEP) * WIDTH_STEP].append(row)
    batches = []
    for width, alike in by_width.items():
        size = max(BATCH_TOKENS // (width + WIDTH_STEP), 1)
        batches += [alike[at : at + size] for at in range(0, len(alike), size)]
    random.shuffle(batches)
    return batches


def stack(batch: list[Row], name: str, fill: int) -> Tensor:
    arrays = [row[name] for row in batch]
    stacked = np.full((len(arrays), *np.max([each.shape for each in arrays], axis=0)), fill, arrays[0].dtype)
    for at, each in enumerate(arrays):
        stacked[at][tuple(map(slice, each.shape))] = each
    return torch.from_numpy(stacked)


def measure_losses(head: Head, batch: list[Row], *, bfloat16: bool) -> Iterator[Tensor]:
    inputs = {name: stack(batch, name, 0) for name in ("states", "shapes", "hashes", "members", "present")}
    inputs["hashes"] *= torch.rand(inputs["hashes"].shape) > WORD_DROPOUT
    # The fused attention is slow in bfloat16.
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16), sdpa_kernel(SDPBackend.MATH):
        outputs = head(**inputs)
    for name, logits in zip(Scores._fields, map(Tensor.float, outputs), strict=True):
        wanted = stack(batch, name, IGNORED)
        if name == "subjects":
            right = wanted > 0
            losses = -(logits.log_softmax(-1) + ~right * NEVER).logsumexp(-1)[right.any(-1)]
        elif logits.shape == wanted.shape:
            known = wanted != IGNORED
            losses = functional.binary_cross_entropy_with_logits(logits[known], wanted[known].float(), reduction="none")
        else:
            known = wanted != IGNORED
            losses = functional.cross_entropy(logits[known], wanted[known], reduction="none")
        # The floor keeps a batch with one or two labels of a kind from deciding the step.
        yield losses.sum() / max(len(losses), 16)


def train(
    examples: list[Example], epochs: int, seed: int, start: dict[str, Tensor] | None, *, threads: int, bfloat16: bool
) -> Head:
    """`start` has the weights of a head that is to learn more."""
    random = Random(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(threads)
    lower, augmenter = LowerLayers(fetch_model(ENCODER, progress=True)), Augmenter(examples, random)
    head = Head(load_file(hf_hub_download(PRETRAINED, "model.safetensors", revision=REVISION)))
    if start:
        head.load_state_dict(start)
    peak = RESUMED_RATE_SHARE if start else 1
    new = [each for name, each in head.named_parameters() if not name.startswith("layers.")]
    groups = [{"params": list(head.layers.parameters()), "lr": PRETRAINED_RATE}, {"params": new, "lr": NEW_RATE}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    done = 0.0
    schedule = LambdaLR(optimizer, lambda _: peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP)))
    for epoch in range(epochs):
        started, totals = time.monotonic(), torch.zeros(len(LOSS_WEIGHTS))
        chosen = [augmenter.vary(each) for each in examples if random.random() < find_share(each)]
        batches = make_batches(make_rows(lower, chosen), random)
        for step, batch in enumerate(batches, 1):
            losses = torch.stack(list(measure_losses(head, batch, bfloat16=bfloat16)))
            (losses @ torch.tensor(LOSS_WEIGHTS)).backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            done = (epoch + step / len(batches)) / epochs
            schedule.step()
            totals += losses.detach() / len(batches)
        report = ", ".join(f"{name} {total:.3f}" for name, total in zip(Scores._fields, totals, strict=True))
        print(f"Seed {seed}, epoch {epoch + 1}, {time.monotonic() - started:.0f} s: {report}", flush=True)
    return head
