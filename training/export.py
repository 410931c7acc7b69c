"""Writes trained heads as one int8 ONNX file that takes a window and gives the mean of their probabilities."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from memory.reading.network import Scores
from training.head import WIDTH, Head

CHOICES = {"main_category", "tags", "subjects"}


class _ForOneWindow(nn.Module):
    def __init__(self, heads: Sequence[Head]) -> None:
        super().__init__()
        self.heads = nn.ModuleList(heads)

    def forward(self, states: Tensor, shapes: Tensor, hashes: Tensor, members: Tensor) -> list[Tensor]:
        present = torch.ones_like(shapes, dtype=torch.float32)
        outputs = [head(states[None], shapes[None], hashes[None], members[None], present[None]) for head in self.heads]
        logits = [torch.cat(each) for each in zip(*outputs, strict=True)]
        return [
            (each.softmax(-1) if name in CHOICES else each.sigmoid()).mean(0)
            for name, each in zip(Scores._fields, logits, strict=True)
        ]


def export(heads: Sequence[Head], target: Path) -> None:
    numbers = torch.zeros(9, dtype=torch.int64)
    sample = {
        "states": torch.zeros(9, WIDTH),
        "shapes": numbers,
        "hashes": numbers.clone(),
        "members": torch.ones(2, 9),
    }
    axes = {name: {0: "tokens"} for name in sample} | {"members": {0: "sentences", 1: "tokens"}}
    with TemporaryDirectory() as scratch:
        floats = Path(scratch) / "head.onnx"
        torch.onnx.export(
            _ForOneWindow(heads).eval(),
            tuple(sample.values()),
            floats,
            input_names=list(sample),
            output_names=list(Scores._fields),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        # Seven bits: with eight, the sums of products overflow on processors that have AVX2 but not VNNI.
        quantize_dynamic(floats, target, per_channel=True, reduce_range=True)
