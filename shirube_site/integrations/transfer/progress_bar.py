from rich.console import Console
from rich.progress import Progress


def open_progress() -> Progress:
    """On standard error, and only at a terminal, so that a log gets the summary alone."""
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False)
