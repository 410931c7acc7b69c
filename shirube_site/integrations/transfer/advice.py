"""What an import says that names a flag or a command. The console has other words for each."""

from enum import StrEnum


class Advice(StrEnum):
    ROW_HAS_NO_OWNER = "It names no user_id. Give --user to say whose it is."
    FILE_HAS_NO_OWNER = "The file does not say whose data it is. Give --user, or add a user_id to its rows."
    OWNERS_KEPT = "Rows that name their own user_id kept it: --user is only for those that name none."
    CHOOSE_DATES = "Give --dates day-first or --dates month-first."
    CHOOSE_ENCODING = "Save it again as UTF-8, or give its --encoding."
    NAME_A_DOCUMENT = "To import it as a document, give the command a --name."
    NAME_THE_PERSON = "Give --person for each speaker who is the person. The others then count as the assistant."
    NO_SUCH_SPEAKER = "--person names someone who does not speak in this file."
    MAY_BE_A_CHAT = "The rows were read as memories, though they name authors. If they are a chat, give --person."
    UNPACK = "Unpack it, and import its conversations files one by one."
    BACKLOG_FULL = (
        "The tenant's backlog of work is full, and did not drain. Check that the workers run (`shirube serve`) and "
        "that the graph is not paused. Then import the file again: it goes on from here."
    )
