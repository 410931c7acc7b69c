"""This app's entries in the register of personal data."""

from graphapp.models import Assertion, Edge, Node
from memory.privacy.registry import Store, register_store


def register_stores() -> None:
    register_store(Store("nodes", Node, ("subject", "person")))
    register_store(Store("edges", Edge, ("subject", "from_node__person", "to_node__person")))
    register_store(Store("evidence", Assertion, ("subject", "contributor")))
