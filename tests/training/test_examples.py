from pathlib import Path
from random import Random

import pytest

from memory.reading.reader import get_network
from memory.reading.sentences import Span
from memory.reading.tags import Tag
from training.augment import Augmenter
from training.examples import read_labels, read_written
from training.targets import find_words, make_targets

WRITTEN = sorted(Path("training/text").glob("*/*.txt"))


def find_lost_values(examples):
    return [
        fact.value
        for example in examples
        for sentence in example.sentences
        for fact in sentence.facts
        if not find_words(fact.value, sentence.text, Span(0, len(sentence.text)))
    ]


def test_every_written_value_is_in_its_sentence_and_nearly_all_survive_augmentation():
    examples = [example for path in WRITTEN for example in read_written(path)][::5]
    assert len(examples) > 1000
    assert find_lost_values(examples) == []
    augmenter = Augmenter(examples, Random(1))
    varied = list(map(augmenter.vary, examples))
    assert sum(one != other for one, other in zip(examples, varied, strict=True)) > len(examples) / 2
    assert len(find_lost_values(varied)) < len(examples) / 100


def test_offsets_become_tags_that_point_at_their_subjects(tmp_path):
    labels = tmp_path / "labels.txt"
    labels.write_text("a/1 0-3 | 4-25 => health people; me RELATED_TO 7-10; 7-10 HAS_CONDITION 19-25\n")
    [example] = read_labels(labels, {"a/1": ("", "Hi. My son has got asthma")})
    [(window, targets)] = make_targets(get_network().lower.tokenizer, example)
    _, son, _, _, asthma = window.sentences[1]
    assert list(targets["lasting"]) == [0, 1]
    assert list(targets["tags"][[son, asthma]]) == [Tag.RELATED_TO, Tag.HAS_CONDITION]
    assert [list(targets["subjects"][token].nonzero()[0]) for token in (son, asthma)] == [[0], [son]]


def test_a_malformed_fact_is_named(tmp_path):
    (tmp_path / "bad.txt").write_text("I ski => preference; me SKIS\n")
    with pytest.raises(ValueError, match="me SKIS"):
        list(read_written(tmp_path / "bad.txt"))
