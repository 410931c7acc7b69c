import pytest

from tests.graphapp.workers.llm.answers import answer


@pytest.fixture
def model(api, model_server):
    """The tenant extracts with the stand-in, which finds nothing unless a test says otherwise."""
    api.patch("/graph/settings", llm_extraction=True, llm_model="small")
    model_server.default = answer()
    return model_server
