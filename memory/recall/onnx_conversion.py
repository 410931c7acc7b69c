"""Turns a BERT model's safetensors weights into an int8 ONNX file, without torch.

The graph takes one unpadded text at a time, so it needs no attention mask.
"""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

ONNX_RUNTIME_OPS = "com.microsoft"
# Seven bits: with eight, the sums of products overflow on processors that have AVX2 but not VNNI.
WEIGHT_RANGE = 63
TABLE_RANGE = 127
BLOCK_ROWS = 4096
ARCHITECTURE = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}


def quantize_rows(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-9) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class _Weights:
    """Read as they are needed. As floats, a multilingual vocabulary alone takes nearly 400 MB."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def __getitem__(self, name: str) -> np.ndarray:
        return np.concatenate(list(self.read_blocks(name)))

    def read_blocks(self, name: str) -> Iterator[np.ndarray]:
        for start in count(0, BLOCK_ROWS):
            # Opened each time, because what has been read stays in memory until the file is closed.
            with safe_open(self._file, "numpy") as tensors:
                tensor = tensors.get_slice(name)
                if tensor.get_dtype() != "F32":
                    raise ValueError("Not float32 weights.")
                if start >= (rows := tensor.get_shape()[0]):
                    return
                yield tensor[start : min(start + BLOCK_ROWS, rows)]


class _Bert:
    def __init__(self, weights: _Weights, config: dict[str, Any], graph: onnx.GraphProto) -> None:
        self.weights = weights
        self.config = config
        self.nodes, self.constants = graph.node, graph.initializer

    def add(self, op: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if isinstance(value, np.ndarray):
                self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], **attributes))
        return output

    def add_dense(self, x: str, name: str) -> str:
        rows, scales = quantize_rows(self.weights[f"{name}.weight"], WEIGHT_RANGE)
        bias = self.weights[f"{name}.bias"]
        return self.add("DynamicQuantizeMatMul", x, rows.T, scales, "", bias, domain=ONNX_RUNTIME_OPS)

    def add_norm(self, x: str, residual: str, name: str) -> str:
        scale, bias = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        total = self.add("Add", x, residual)
        return self.add("LayerNormalization", total, scale, bias, epsilon=self.config["layer_norm_eps"])

    def add_embeddings(self, ids: str) -> str:
        blocks = self.weights.read_blocks("embeddings.word_embeddings.weight")
        table, scales = map(np.concatenate, zip(*(quantize_rows(block, TABLE_RANGE) for block in blocks), strict=True))
        rows = self.add("Cast", self.add("Gather", table, ids), to=TensorProto.FLOAT)
        words = self.add("Mul", rows, self.add("Gather", scales[:, None], ids))
        places = self.weights["embeddings.position_embeddings.weight"]
        places = places + self.weights["embeddings.token_type_embeddings.weight"][0]
        used = self.add("Slice", places, np.zeros(1, np.int64), self.add("Shape", ids, start=1))
        return self.add_norm(words, used, "embeddings")

    def add_layer(self, x: str, name: str) -> str:
        query, key, value = (self.add_dense(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = self.config["num_attention_heads"]
        attended = self.add("MultiHeadAttention", query, key, value, num_heads=heads, domain=ONNX_RUNTIME_OPS)
        x = self.add_norm(self.add_dense(attended, f"{name}.attention.output.dense"), x, f"{name}.attention.output")
        inner = self.add("Gelu", self.add_dense(x, f"{name}.intermediate.dense"), domain=ONNX_RUNTIME_OPS)
        return self.add_norm(self.add_dense(inner, f"{name}.output.dense"), x, f"{name}.output")


def convert_bert(*, weights: Path, config: Path, target: Path) -> None:
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(ONNX_RUNTIME_OPS, 1)]
    # Filled in place: making it from a finished graph would copy the weights twice.
    model = helper.make_model(helper.make_graph([], "bert", [], []), opset_imports=opsets, ir_version=8)
    bert = _Bert(_Weights(weights), json.loads(config.read_bytes()), model.graph)
    # Relatives such as RoBERTa name their weights alike, and would convert into nonsense.
    if any(bert.config.get(name, value) != value for name, value in ARCHITECTURE.items()):
        raise ValueError("Not a plain BERT model.")
    x = bert.add_embeddings("input_ids")
    for layer in range(bert.config["num_hidden_layers"]):
        x = bert.add_layer(x, f"encoder.layer.{layer}")
    shape: list[int | str] = [1, "tokens", bert.config["hidden_size"]]
    model.graph.input.append(helper.make_tensor_value_info("input_ids", TensorProto.INT64, shape[:2]))
    model.graph.output.append(helper.make_tensor_value_info(x, TensorProto.FLOAT, shape))
    onnx.save(model, target)
