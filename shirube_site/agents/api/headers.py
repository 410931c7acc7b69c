"""The headers by which a caller asks for an answer that leaves nothing behind."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from memory.lib.errors import Invalid

STORE_HEADER = "Shirube-Store"
# For apps that can put the name of a chore into a header, but cannot choose a header's value by it.
TASK_HEADER = "Shirube-Task"

STORE_PARAMETERS = [
    OpenApiParameter(
        STORE_HEADER,
        location=OpenApiParameter.HEADER,
        enum=["true", "false"],
        description="With `false`, recall and answer, but store nothing. An Idempotency-Key is then ignored.",
    ),
    OpenApiParameter(
        TASK_HEADER,
        location=OpenApiParameter.HEADER,
        description=f"Unless it is empty, the prompt is the app's own, and this acts as `{STORE_HEADER}: false`.",
    ),
]


def wants_storing(request: Request) -> bool:
    """A value that is not understood is refused: taken for true, it would store what the caller meant to keep out."""
    value = request.headers.get(STORE_HEADER, "true").strip().lower()
    if value not in ("true", "false"):
        raise Invalid(f"The {STORE_HEADER} header must be true or false.")
    return value == "true" and not request.headers.get(TASK_HEADER, "").strip()
