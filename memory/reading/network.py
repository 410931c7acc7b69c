"""Runs the English encoder's lower layers, and the head on top of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from memory.reading.windows import Window
from memory.recall.encoder import MODEL_FILE, TOKENIZER_FILE, explaining_damage, open_session

ENCODER = "english"
HEAD_FILE = Path(__file__).with_name("head.onnx")
# The head has its own, fine-tuned copies of the encoder's last two layers.
SHARED_LAYERS = 4
_STATES = f"/encoder/layer.{SHARED_LAYERS - 1}/output/LayerNorm/Add_1_output_0"


class Scores(NamedTuple):
    """Probabilities. The first four have a row for each sentence, and the rest for each token."""

    lasting: np.ndarray
    leans_back: np.ndarray
    main_category: np.ndarray
    categories: np.ndarray
    tags: np.ndarray
    begins: np.ndarray
    ended: np.ndarray
    # Over the tokens, where `[CLS]` stands for the speaker.
    subjects: np.ndarray


class LowerLayers:
    def __init__(self, folder: Path) -> None:
        import onnx

        with explaining_damage(folder):
            self.tokenizer = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
            model = onnx.load(folder / MODEL_FILE)
            model.graph.value_info.append(onnx.helper.make_tensor_value_info(_STATES, onnx.TensorProto.FLOAT, None))
            lower = onnx.utils.Extractor(model).extract_model([each.name for each in model.graph.input], [_STATES])
            self._session = open_session(lower.SerializeToString())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def encode(self, ids: Sequence[int]) -> np.ndarray:
        row = np.array([ids], np.int64)
        feed = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return self._session.run(None, feed)[0][0]


class Network:
    """Safe to share between threads."""

    def __init__(self, folder: Path, head: Path = HEAD_FILE) -> None:
        self.lower = LowerLayers(folder)
        self._head = open_session(head)

    def score(self, window: Window) -> Scores:
        feed = {
            "states": self.lower.encode(window.ids),
            "shapes": np.array(window.shapes, np.int64),
            "hashes": np.array(window.hashes, np.int64),
            "members": window.members,
        }
        return Scores(*self._head.run(None, feed))
