"""The fault run: two web servers and two workers take writes while everything around them fails in turn."""

import argparse
import sys
from functools import partial

from tests.faults.programs import POSTGRES_BIN, MissingProgram
from tests.faults.rig import open_rig
from tests.faults.run import FaultRun
from tests.faults.strikes import FULL, SHORT

PROBLEMS_SHOWN = 10
LOG_LINES_SHOWN = 15


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.faults",
        description=__doc__,
        epilog=f"It needs redis-server, pgbouncer, nginx and openssl. {POSTGRES_BIN} picks another PostgreSQL.",
    )
    parser.add_argument("--writes", type=int, default=5000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="picks what the clients say")
    parser.add_argument("--short", action="store_true", help="only the faults that the tests strike")
    options = parser.parse_args()
    if not 200 <= options.writes <= 100_000:
        parser.error("--writes must be from 200 to 100000")
    say, strikes = partial(print, flush=True), SHORT if options.short else FULL
    try:
        with open_rig() as rig:
            say(rig.query("SELECT version()")[0][0])
            try:
                found = (
                    FaultRun(rig, writes=options.writes, strikes=strikes, seed=options.seed, say=say).perform().check()
                )
            except BaseException:
                for machine in (*rig.webs, *rig.workers):
                    say(
                        f"--- {machine.directory.name}",
                        *(line[:300] for line in machine.output.splitlines()[-LOG_LINES_SHOWN:]),
                        sep="\n",
                    )
                raise
    except MissingProgram as error:
        return str(error)
    for check, problems in found.items():
        say(
            f"{f'FAILED ({len(problems)})' if problems else 'ok'}: {check.__doc__}",
            *problems[:PROBLEMS_SHOWN],
            sep="\n  ",
        )
    return int(any(found.values()))


sys.exit(main())
