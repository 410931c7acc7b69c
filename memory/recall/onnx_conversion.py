"""Turns a BERT model's safetensors weights into an int8 ONNX file, without torch.

The graph takes one unpadded text at a time, so it needs no attention mask.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

ONNX_RUNTIME_OPS = "com.microsoft"
# Seven bits: with eight, the sums of products overflow on processors that have AVX2 but not VNNI.
WEIGHT_RANGE = 63
TABLE_RANGE = 127
ARCHITECTURE = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}


def quantize_rows(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-9) / limit
    rows = np.empty(matrix.shape, dtype=np.int8)
    # In blocks, because a multilingual vocabulary takes hundreds of megabytes as floats.
    for start in range(0, len(matrix), 4096):
        block = slice(start, start + 4096)
        rows[block] = np.rint(matrix[block] / scales[block, None])
    return rows, scales.astype(np.float32)


class _Bert:
    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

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
        table, scales = quantize_rows(self.weights["embeddings.word_embeddings.weight"], TABLE_RANGE)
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
    floats = {name: tensor for name, tensor in load_file(weights).items() if tensor.dtype == np.float32}
    bert = _Bert(floats, json.loads(config.read_bytes()))
    # Relatives such as RoBERTa name their weights alike, and would convert into nonsense.
    if any(bert.config.get(name, value) != value for name, value in ARCHITECTURE.items()):
        raise ValueError("Not a plain BERT model.")
    x = bert.add_embeddings("input_ids")
    for layer in range(bert.config["num_hidden_layers"]):
        x = bert.add_layer(x, f"encoder.layer.{layer}")
    graph = helper.make_graph(
        bert.nodes,
        "bert",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, "tokens", bert.config["hidden_size"]])],
        bert.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(ONNX_RUNTIME_OPS, 1)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), target)
