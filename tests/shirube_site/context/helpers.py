def ask(api, query, **fields):
    return api.post("/context", user_id="ada", query=query, **fields)


def headings(context):
    return [line for line in context.splitlines() if line and line[0] not in " -"]


def section(context, heading):
    """Its lines, or none."""
    blocks = (block.splitlines() for block in context.split("\n\n"))
    return next((lines[1:] for lines in blocks if lines[:1] == [heading]), [])
