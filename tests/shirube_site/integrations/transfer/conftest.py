import io
import json

import pytest
from django.core.management import load_command_class

from shirube_site.integrations.transfer.importing import import_file
from shirube_site.integrations.transfer.validation import Options


@pytest.fixture
def write(tmp_path):
    """Writes bytes or text as they are, and anything else as JSON."""

    def write(content):
        data = content if isinstance(content, bytes | str) else json.dumps(content, indent=1)
        path = tmp_path / "file"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return write


@pytest.fixture
def load(write):
    def load(api, content, user_id=None, **how):
        return import_file(actor=api.actor, path=write(content), options=Options(user_id), **how)

    return load


@pytest.fixture
def command(database):
    """Runs a command on the tests' database, and gives its exit status and output."""

    def run(name, *arguments):
        command = load_command_class("shirube_site", name)
        command.stdout = output = io.StringIO()
        try:
            command.run(**vars(command.create_parser("shirube", name).parse_args(map(str, arguments))))
        except SystemExit as stopped:
            return stopped.code, output.getvalue()
        return 0, output.getvalue()

    return run
