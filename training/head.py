"""The head: the encoder's last two layers, a BiLSTM, and an output for each of `memory.reading.network.Scores`."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from memory.reading.network import SHARED_LAYERS
from memory.reading.tags import CATEGORIES, Tag
from memory.reading.windows import SHAPES, WORD_BUCKETS

WIDTH, INNER, HEADS, LAYERS = 384, 1536, 12, 6
WORD, MEMORY, HIDDEN, POINTER = 32, 128, 256, 64
NEVER = -1e4
_PRETRAINED_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    """A BERT layer. torch's own does not export with a free number of tokens."""

    def __init__(self, weights: Mapping[str, Tensor], number: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, eps=1e-12), nn.LayerNorm(WIDTH, eps=1e-12)
        self.load_state_dict(
            {
                f"{own}.{part}": weights[f"encoder.layer.{number}.{theirs}.{part}"]
                for own, theirs in _PRETRAINED_NAMES.items()
                for part in ("weight", "bias")
            }
        )

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            part(x).reshape(x.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, padding[:, None, None])
        x = self.first_norm(x + self.mix(attended.transpose(1, 2).flatten(2)))
        return self.second_norm(x + self.down(functional.gelu(self.up(x))))


class Head(nn.Module):
    def __init__(self, pretrained: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(pretrained, number) for number in range(SHARED_LAYERS, LAYERS))
        self.shapes = nn.Embedding(SHAPES, WIDTH)
        self.words = nn.Embedding(WORD_BUCKETS, WORD)
        self.from_words = nn.Linear(WORD, WIDTH, bias=False)
        nn.init.zeros_(self.shapes.weight)
        nn.init.normal_(self.words.weight, std=0.02)
        self.norm = nn.LayerNorm(WIDTH)
        self.lstm = nn.LSTM(WIDTH, MEMORY, batch_first=True, bidirectional=True)
        self.hidden = nn.Linear(WIDTH + 2 * MEMORY, HIDDEN)
        self.for_tokens = nn.Linear(HIDDEN, len(Tag) + 3 + 2 * POINTER)
        self.for_sentences = nn.Linear(2 * HIDDEN, 2 + 2 * len(CATEGORIES))
        self.dropout = nn.Dropout(0.15)

    def forward(self, states: Tensor, shapes: Tensor, hashes: Tensor, members: Tensor, present: Tensor) -> list[Tensor]:
        """Logits, for a padded batch."""
        padding = (1 - present) * NEVER
        x = self.dropout(states) + self.shapes(shapes) + self.from_words(self.words(hashes))
        for layer in self.layers:
            x = layer(x, padding)
        x = self.dropout(self.norm(x)) * present[..., None]
        x = functional.gelu(self.hidden(torch.cat([x, self.lstm(x)[0]], -1)))
        tags, begins, ended, salience, asking, answering = self.for_tokens(x).split(
            [len(Tag), 1, 1, 1, POINTER, POINTER], -1
        )
        subjects = asking @ answering.transpose(1, 2) / POINTER**0.5 + padding[:, None]
        # A sentence is the mean of its words, and also its most telling ones: a fact is often one aside.
        outside = (1 - members) * NEVER
        pooled = [weights.softmax(-1) @ x for weights in (outside, outside + salience.transpose(1, 2))]
        lasting, leans_back, main_category, categories = self.for_sentences(torch.cat(pooled, -1)).split(
            [1, 1, len(CATEGORIES), len(CATEGORIES)], -1
        )
        return [
            lasting[..., 0],
            leans_back[..., 0],
            main_category,
            categories,
            tags,
            begins[..., 0],
            ended[..., 0],
            subjects,
        ]
