"""Checks of this machine's settings and files."""

import os
import re
import shutil
import stat
import tempfile
from difflib import get_close_matches
from pathlib import Path

from django.conf import settings

from memory.ledger.entries import list_unwritten
from memory.ledger.lines import read_ledger
from memory.lib.disk import LEDGER_FULL, is_ledger_full, is_within_reserve
from shirube_site.ops.backup import safety_copy_dir
from shirube_site.ops.doctor.findings import Level, Verdicts
from shirube_site.runtime.environment import data_dir, load_env, uses_embedded_database

SHORTEST_SECRET = 32
LOW_DISK_BYTES = 2**30


def check_settings() -> Verdicts:
    problems = [*_find_misspelt_settings(), *_find_weak_secrets()]
    if not uses_embedded_database() and not load_env().str("SHIRUBE_DATA_KEY", ""):
        problems.append("SHIRUBE_DATA_KEY is only in this data directory. Set it, and the same on every machine.")
    if "*" in settings.ALLOWED_HOSTS:
        problems.append("SHIRUBE_ALLOWED_HOSTS accepts any name. List the names that clients use.")
    if settings.SHIRUBE_RATE_LIMIT is None:
        problems.append("SHIRUBE_RATE_LIMIT is off, so one key can take the whole server. Set it, as in 6000/min.")
    return [(Level.WARN, problem) for problem in problems] or [(Level.OK, "None is misspelt or unsafe.")]


def _find_misspelt_settings() -> list[str]:
    """A setting is known if Shirube's source names it, so there is no list to keep in step."""
    sources = Path(__file__).parents[2].rglob("*.py")
    known = {name for path in sources for name in re.findall(r'"(SHIRUBE_\w+)"', path.read_text(encoding="utf-8"))}
    return [
        f"{name} is not a setting. Did you mean {guesses[0]}?"
        for name in sorted(os.environ.keys() - known)
        # With no close match it is likely another program's, such as the client's SHIRUBE_API_KEY.
        if name.startswith("SHIRUBE_") and (guesses := get_close_matches(name, known, n=1, cutoff=0.85))
    ]


def _find_weak_secrets() -> list[str]:
    secrets = {
        "SHIRUBE_SECRET_KEY": (settings.SECRET_KEY, "Replace it with random characters."),
        "SHIRUBE_METRICS_TOKEN": (settings.SHIRUBE_METRICS_TOKEN, "Replace it with random characters."),
        "SHIRUBE_DATA_KEY": (settings.SHIRUBE_DATA_KEY, "Only a new installation can have another: guard the backups."),
    }
    return [
        f"{name} has fewer than {SHORTEST_SECRET} characters. {mend}"
        for name, (value, mend) in secrets.items()
        if 0 < len(value) < SHORTEST_SECRET
    ]


def check_ledger(*, with_database: bool) -> Verdicts:
    path: Path = settings.SHIRUBE_LEDGER_PATH
    if not path.parent.is_dir() and path.parent != data_dir():
        yield Level.FAIL, f"{path.parent} is missing, so erasures fail. Mount or make it, or set SHIRUBE_LEDGER_PATH."
        return
    if not os.access(_find_existing(path), os.W_OK):
        yield Level.FAIL, f"This user cannot write {path}, so erasures fail. Allow it, or set SHIRUBE_LEDGER_PATH."
        return
    if is_ledger_full():
        yield Level.FAIL, f"{path}: {LEDGER_FULL}"
        return
    count = len(read_ledger())
    if missing := with_database and len(list_unwritten()):
        mend = "If another machine has them, share one SHIRUBE_LEDGER_PATH. `shirube backup` adds them."
        yield Level.WARN, f"{path} lacks {missing} erasure(s) or other change(s) that the database knows of. {mend}"
    elif not uses_embedded_database() and not load_env().str("SHIRUBE_LEDGER_PATH", ""):
        yield Level.WARN, f"{path} is this machine's own. With several, set SHIRUBE_LEDGER_PATH to shared storage."
    else:
        yield Level.OK, f"{path} can be written, and has {count} entries."


def _find_existing(path: Path) -> Path:
    return next(each for each in (path, *path.absolute().parents) if each.exists())


def check_disk() -> Verdicts:
    directory, temporary = _find_existing(data_dir()), Path(tempfile.gettempdir())
    free = shutil.disk_usage(directory).free
    text = f"{free / 2**30:.1f} GiB are free at {data_dir()}."
    if free >= LOW_DISK_BYTES:
        yield Level.OK, text
    else:
        yield Level.FAIL if is_within_reserve(directory) else Level.WARN, f"{text} Make room: a full disk stops writes."
    if is_within_reserve(temporary):
        yield Level.WARN, f"{temporary} is nearly full, so large imports and exports fail. Make room, or set TMPDIR."
    if copies := len(list(safety_copy_dir().glob("*.dump"))):
        yield Level.WARN, f"Erasure does not reach safety copies. Delete the {copies} in {safety_copy_dir()}."


def check_file_modes() -> Verdicts:
    secrets = [path for path in data_dir().glob("secrets/*") if _is_open_to_others(path)]
    for path in secrets:
        yield Level.FAIL, f"Other users can read a secret. Run: chmod 600 {path}"
    dotenv = Path(".env").absolute()
    exposed = dotenv.is_file() and _is_open_to_others(dotenv)
    if exposed:
        yield Level.WARN, f"Other users can read your settings. Run: chmod 600 {dotenv}"
    ledger = settings.SHIRUBE_LEDGER_PATH
    forgeable = ledger.exists() and ledger.stat().st_mode & stat.S_IWOTH
    if forgeable:
        yield Level.FAIL, f"Any user can change what a restore erases. Run: chmod o-w {ledger}"
    if not (secrets or exposed or forgeable):
        yield Level.OK, "Other users can neither read the secrets nor change the ledger."


def _is_open_to_others(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IROTH)
