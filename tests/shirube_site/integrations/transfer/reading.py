"""Reading a file as an import does, without storing it."""

import json

from shirube_site.integrations.transfer.readers import read_bytes
from shirube_site.integrations.transfer.validation import Options, check_rows


def read(content, **options):
    data = content if isinstance(content, bytes | str) else json.dumps(content, indent=1)
    options = Options(**{"user_id": "ada"} | options)
    contents = read_bytes(data.encode() if isinstance(data, str) else data, persons=options.persons)
    check_rows(contents, options)
    return contents


def pluck(contents, *names):
    return [tuple(row.data.get(name) for name in names) for row in contents.rows]


def said(contents):
    return pluck(contents, "role", "content")


def problems(contents):
    return [str(problem) for problem in sorted(contents.problems)]
