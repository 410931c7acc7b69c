"""The `shirube` command: Django's management commands, with every start-up problem told in one line."""

import gc
import os
import sys
from difflib import get_close_matches
from importlib import metadata

import django
from django import db
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from memory.lib.allocator import use_one_arena, use_small_pages
from memory.lib.errors import ShirubeError
from shirube_site.management.receipts import verify_without_django
from shirube_site.runtime.environment import load_env
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.full_disk import drop_unwritable_logs

OWN_PACKAGES = {"shirube_site", "graphapp", "memory"}

# Commands of Django and its add-ons that expect a running database, which the embedded one may not be.
BORROWED_COMMANDS = {
    "createsuperuser": "Add an administrator of the whole installation.",
    "axes_reset": "Lift the lock-outs that follow failed logins.",
}
NEED_DATABASE = {*BORROWED_COMMANDS, "changepassword", "clearsessions", "shell", "showmigrations", "sqlmigrate"}

HELP = """\
Shirube: a self-hosted memory service for AI agents.

usage: shirube COMMAND [OPTIONS]

{commands}

Start with `shirube serve --demo`. `shirube COMMAND --help` describes a command, and `shirube help --commands` lists
Django's too. Settings come from the environment, or from .env in the working directory.\
"""


# With Python's 700, imports, migrations and nearly every request would pay for collections that find little.
OBJECTS_BETWEEN_COLLECTIONS = 10_000


def main() -> int:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    drop_unwritable_logs()
    use_one_arena()
    use_small_pages()
    try:
        _dispatch(sys.argv[1:])
    except (StartupError, ImproperlyConfigured, ShirubeError) as error:
        return _fail(str(error))
    except db.OperationalError as error:
        return _fail(f"The database failed ({first_line(error)}). Check that it is running, and try again.")
    except KeyboardInterrupt:
        return 130
    return 0


def _dispatch(arguments: list[str]) -> None:
    if arguments in (["--version"], ["version"]):
        print(f"shirube {metadata.version('shirube')}")
        return
    if arguments[:2] == ["receipt", "verify"]:
        verify_without_django(arguments[1:])
        return
    load_env()
    # Not a default: a shell that is set up for another Django project must not change what Shirube runs.
    os.environ["DJANGO_SETTINGS_MODULE"] = "shirube_site.settings"
    django.setup()
    if arguments in ([], ["--help"], ["-h"], ["help"]):
        print(_describe_commands())
        return
    name = arguments[0]
    if name != "help" and name not in get_commands():
        guesses = get_close_matches(name, get_commands(), n=1)
        advice = f"Did you mean `shirube {guesses[0]}`?" if guesses else "`shirube --help` lists them."
        raise StartupError(f"There is no command {name!r}. {advice}")
    if name == "migrate" and len(arguments) == 1:
        raise StartupError("Run `shirube setup` instead: it migrates with the role that owns the tables.")
    if name in NEED_DATABASE and not {"--help", "-h"} & set(arguments):
        from shirube_site.runtime.command import open_database  # It imports models, so Django must be set up.

        with open_database():
            execute_from_command_line(["shirube", *arguments])
    else:
        execute_from_command_line(["shirube", *arguments])


def _describe_commands() -> str:
    own = {
        name: load_command_class(app, name).help.partition("\n")[0]
        for name, app in sorted(get_commands().items())
        if app.partition(".")[0] in OWN_PACKAGES
    }
    return HELP.format(commands="\n".join(f"  {name:<17}{text}" for name, text in (own | BORROWED_COMMANDS).items()))


def _fail(message: str) -> int:
    print("shirube:", *message.splitlines(), file=sys.stderr)
    return 1
