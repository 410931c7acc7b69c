"""What a stored failure means, and what to do about it, for someone who does not read the code.

A failure is stored as the sentence that the API returns, also in the rows of earlier releases, so it is known by its
wording. The tests bring about each failure of a provider for real, and so notice when a sentence is reworded.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Cause:
    what: str
    advice: str
    # Whether the remedy lies in how a provider is set up.
    in_provider: bool = False

    def __str__(self) -> str:
        return f"{self.what} {self.advice}"


# Starts the one fallback that would happen again however often the text were read.
TOO_LONG = "A text of more than"
NO_PROVIDER = Cause("No model provider is set up as the default.", "Add one, or make one the default.", True)
OVER_QUOTA = Cause(
    "This tenant has used up its daily quota of model tokens.",
    "It starts again at midnight UTC. The instance's administrator can raise it.",
)
NOT_SERVED = Cause(
    "The provider does not serve the model.",
    "Choose a model that it has. If the name is right, check the provider's address, which usually ends in /v1.",
    True,
)
REJECTED = Cause(
    "The provider rejected the request.",
    "It may not have the model, or the model may need other request options, or lack something that Shirube needs.",
    True,
)
UNUSABLE = Cause(
    "The model's answer could not be used.",
    "If this is frequent, choose a more capable model, which can answer in JSON of a given schema.",
)
UNEXPECTED = Cause(
    "Shirube met an error that it did not expect.",
    "If it comes back, ask the instance's administrator to look for it in the server's log, and to report it.",
)

# The first that matches counts.
CAUSES = {
    "No model provider|needs a provider": NO_PROVIDER,
    "tenant's quota": OVER_QUOTA,
    f"^{TOO_LONG}": Cause("The text is too long to send to a model.", "Nothing needs to be done."),
    "Check the model's name": NOT_SERVED,
    "status 40[13]": Cause("The provider refused the key.", "Give it a valid key that may use the model.", True),
    "status (402|429)": Cause(
        "The account at the provider is out of quota or credit, or over its rate limit.",
        "Wait, or raise the limit with the provider.",
    ),
    "status 5|asked for a pause|middle of its answer": Cause(
        "The provider is failing or overloaded.", "Wait until it has recovered."
    ),
    r"status \d": REJECTED,
    "could not be reached": Cause(
        "The provider could not be reached.", "Check its address, and that it is running.", True
    ),
    "did not answer within": Cause(
        "The provider did not answer in time.", "Check that it is not overloaded, or choose a faster model.", True
    ),
    "OpenAI protocol|model provider .* vector": Cause(
        "The provider's reply was not what OpenAI's protocol gives.",
        "Check its address, which usually ends in /v1.",
        True,
    ),
    "^The model('s answer| refused)": UNUSABLE,
    "is being fetched": Cause("A model is still being downloaded to this server.", "Wait a few minutes."),
    "embedding model|model folder|SHIRUBE_MODELS_DIR": Cause(
        "A model that runs on this server is missing or damaged.",
        "The instance's administrator must download it again, or put its files back.",
    ),
    "^The worker stopped": Cause(
        "The worker stopped or hung in the middle of the job.",
        "If the server was not being restarted, it may be short of memory.",
    ),
    "MemoryError|OutOfMemory": Cause("The server ran out of memory.", "Give it more, or run less on it."),
    "DiskFull": Cause("The database's disk is full.", "Free some space on it."),
    "^(Operational|Interface)Error": Cause(
        "The database was unavailable or too busy.", "Check that it is running, and not overloaded."
    ),
    "^(Integrity|Data|Programming|Internal)Error": Cause(
        "The database refused the change.",
        "Ask the instance's administrator whether an upgrade is unfinished, or the database was changed by hand.",
    ),
    "^(OS|Permission|FileNotFound|Ledger)Error": Cause(
        "A file on the server could not be read or written.",
        "Ask the instance's administrator to check the disk, and who may write to it.",
    ),
    "^OnHold": Cause("The work would have changed data that is under a legal hold.", "Wait until the hold is lifted."),
    "^ScrubError": Cause("A text could not be scrubbed.", "Check this tenant's scrubbing policy."),
}


def explain(failure: str) -> Cause:
    return next((cause for pattern, cause in CAUSES.items() if re.search(pattern, failure)), UNEXPECTED)
