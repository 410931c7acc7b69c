"""Presidio, set up with our recognizers and no language model. Importing this loads spaCy, which takes seconds."""

from functools import cache
from typing import Any

from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerRegistry, RecognizerResult
from presidio_analyzer.context_aware_enhancers import ContextAwareEnhancer
from presidio_analyzer.nlp_engine import NoOpNlpEngine

from .recognizers import FINDERS, Finder

# Presidio wants a language. Every recognizer reads both of ours, so all are registered under one.
LANGUAGE = "en"


class FinderRecognizer(EntityRecognizer):
    """Used in place of PatternRecognizer, which skips a pattern that times out and so would fail open."""

    def __init__(self, entity_type: str, find: Finder) -> None:
        super().__init__(supported_entities=[entity_type], name=entity_type, supported_language=LANGUAGE)
        self.find = find

    def load(self) -> None:
        """There is no model to load."""

    def analyze(self, text: str, entities: list[str], nlp_artifacts: Any = None) -> list[RecognizerResult]:
        source = {
            RecognizerResult.RECOGNIZER_NAME_KEY: self.supported_entities[0],
            RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: self.id,
        }
        return [
            RecognizerResult(self.supported_entities[0], start, end, score, recognition_metadata=source)
            for start, end, score in self.find(text)
        ]


class KeepScores(ContextAwareEnhancer):
    """The recognizers have weighed the context already, and Presidio's default step copies every result."""

    def __init__(self) -> None:
        super().__init__(0, 0, 0, 0)

    def enhance_using_context(
        self, text: str, raw_results: list[RecognizerResult], *args: Any, **kwargs: Any
    ) -> list[RecognizerResult]:
        return raw_results


@cache
def load_analyzer() -> AnalyzerEngine:
    recognizers: list[EntityRecognizer] = [FinderRecognizer(name, find) for name, find in FINDERS.items()]
    return AnalyzerEngine(
        registry=RecognizerRegistry(recognizers=recognizers, supported_languages=[LANGUAGE]),
        nlp_engine=NoOpNlpEngine(models=[{"lang_code": LANGUAGE, "model_name": "none"}]),
        supported_languages=[LANGUAGE],
        context_aware_enhancer=KeepScores(),
    )


def analyze_text(text: str, entity_types: list[str]) -> list[RecognizerResult]:
    return load_analyzer().analyze(text, language=LANGUAGE, entities=entity_types, score_threshold=0)
