"""Presidio, set up with our recognizers and no language model. Importing this loads spaCy, which takes seconds."""

from functools import cache
from typing import Any

from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerRegistry, RecognizerResult
from presidio_analyzer.context_aware_enhancers import ContextAwareEnhancer
from presidio_analyzer.nlp_engine import NoOpNlpEngine

from .recognizers import FINDERS, Finder
from .recognizers.kinds import KINDS
from .recognizers.labelled import find_labelled
from .recognizers.spans import Span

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
        return [_describe_span(self, self.supported_entities[0], span) for span in self.find(text)]


class LabelledRecognizer(EntityRecognizer):
    """Finds all of its types in one reading."""

    def __init__(self) -> None:
        super().__init__(sorted({kind.entity_type for kind in KINDS}), name="LABELLED", supported_language=LANGUAGE)

    def load(self) -> None:
        """There is no model to load."""

    def analyze(self, text: str, entities: list[str], nlp_artifacts: Any = None) -> list[RecognizerResult]:
        return [_describe_span(self, entity_type, span) for entity_type, span in find_labelled(text, entities)]


def _describe_span(recognizer: EntityRecognizer, entity_type: str, span: Span) -> RecognizerResult:
    source = {
        RecognizerResult.RECOGNIZER_NAME_KEY: type(recognizer).__name__,
        RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: recognizer.id,
    }
    return RecognizerResult(entity_type, *span, recognition_metadata=source)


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
    recognizers.append(LabelledRecognizer())
    return AnalyzerEngine(
        registry=RecognizerRegistry(recognizers=recognizers, supported_languages=[LANGUAGE]),
        nlp_engine=NoOpNlpEngine(models=[{"lang_code": LANGUAGE, "model_name": "none"}]),
        supported_languages=[LANGUAGE],
        context_aware_enhancer=KeepScores(),
    )


def analyze_text(text: str, entity_types: list[str]) -> list[RecognizerResult]:
    return load_analyzer().analyze(text, language=LANGUAGE, entities=entity_types, score_threshold=0)
