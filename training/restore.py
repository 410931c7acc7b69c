"""Reads a head's weights back from the file that `export` wrote, so that training can go on from them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

# Where each of torch's four LSTM gates is in ONNX's order.
GATES = [0, 2, 3, 1]


def read_weights(path: Path, number: int) -> dict[str, Tensor]:
    """Those of one of its heads, as a state dict. They keep the rounding to int8."""
    graph = onnx.load(path).graph
    stored = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")]:
        zero, scale = (np.expand_dims(np.atleast_1d(stored[name + part]), -2) for part in ("_zero_point", "_scale"))
        stored[name] = stored[f"{name}_quantized"] = (stored[f"{name}_quantized"].astype(np.float32) - zero) * scale
    # A matrix has lost its name, but the node that uses it is named after its module.
    for node in graph.node:
        module = ".".join(node.name.split("/")[1:-1])
        if node.op_type == "MatMulInteger":
            stored[f"{module}.weight"] = stored[node.input[1]].T
        elif node.op_type == "DynamicQuantizeLSTM":
            stored |= _name_lstm(module, *(stored[name] for name in node.input[1:4]))
    prefix = f"heads.{number}."
    own = (name for name in stored if name.startswith(prefix) and not name.endswith(("_quantized", "_scale", "_point")))
    return {name.removeprefix(prefix): torch.tensor(stored[name]) for name in own}


def _name_lstm(
    module: str, inputs: np.ndarray, states: np.ndarray, biases: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    for way, suffix in enumerate(("l0", "l0_reverse")):
        parts = (inputs[way].T, states[way].T, *np.split(biases[way], 2))
        for name, part in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
            yield f"{module}.{name}_{suffix}", np.concatenate([np.split(part, 4)[gate] for gate in GATES])
