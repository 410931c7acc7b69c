import pytest
from django.db import connection

from tests.support.server import free_port


@pytest.fixture
def lose_database(api):
    """Points the app at a socket that nothing listens on."""
    port = connection.settings_dict["PORT"]

    def lose():
        connection.close()
        connection.settings_dict["PORT"] = free_port()

    yield lose
    connection.settings_dict["PORT"] = port
