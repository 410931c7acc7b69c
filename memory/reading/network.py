"""Runs the English encoder's lower layers, and the heads on top of them."""

import re
from collections.abc import Iterator, Sequence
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
# Where the first head gives no sentence this chance of being lasting, the second hardly ever turns the verdict.
SECOND_OPINION_FROM = 0.05
_STATES = f"/encoder/layer.{SHARED_LAYERS - 1}/output/LayerNorm/Add_1_output_0"
_JOINT = re.compile(r"/Concat(_\d+)?")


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


def _split_heads(path: Path) -> Iterator[bytes]:
    """The file joins its heads' logits, and gives the mean of their probabilities. These are the heads one by one."""
    import onnx

    model = onnx.load(path)
    joints = [(node, list(node.input)) for node in model.graph.node if _JOINT.fullmatch(node.name)]
    inputs, outputs = ([each.name for each in ends] for ends in (model.graph.input, model.graph.output))
    for head in range(len(joints[0][1])):
        for node, logits in joints:
            node.input[:] = [logits[head]]
        yield onnx.utils.Extractor(model).extract_model(inputs, outputs).SerializeToString()


class Network:
    """Safe to share between threads."""

    def __init__(self, folder: Path, head: Path = HEAD_FILE) -> None:
        self.lower = LowerLayers(folder)
        self._heads = [open_session(each) for each in _split_heads(head)]

    def score(self, window: Window, *, skim: bool = False) -> Scores:
        """The mean of the heads. With `skim`, the first alone if it finds nothing lasting, as in half of all turns."""
        feed = {
            "states": self.lower.encode(window.ids),
            "shapes": np.array(window.shapes, np.int64),
            "hashes": np.array(window.hashes, np.int64),
            "members": window.members,
        }
        first = Scores(*self._heads[0].run(None, feed))
        if skim and first.lasting.max() < SECOND_OPINION_FROM:
            return first
        others = (head.run(None, feed) for head in self._heads[1:])
        return Scores(*(np.mean(each, axis=0) for each in zip(first, *others, strict=True)))
