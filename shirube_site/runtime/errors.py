class StartupError(Exception):
    """Shirube cannot start. The message is one line that says what to do."""


def first_line(error: object) -> str:
    """The gist of another program's error, fit to go inside one of our sentences."""
    return " ".join(str(error).strip().partition("\n")[0].split()).rstrip(".")
