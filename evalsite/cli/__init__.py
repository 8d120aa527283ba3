"""The `evalsite` command. Each command imports Django itself, so that the others start quickly."""

import atexit
import gc
import sys

import typer

from annotation.errors import InputError
from evalsite.cli import (
    backups,
    campaigns,
    create,
    goals,
    imports,
    people,
    plan,
    results,
    scores,
    server,
)

app = typer.Typer(
    help="Human evaluation of machine translation and generated text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (server, backups, plan, create, campaigns, goals, imports, people, results, scores):
    app.add_typer(group.commands)


def main() -> None:
    gc.set_threshold(100_000)  # the default would rescan the modules again and again as they load
    # Collecting the modules' own objects at exit would add a tenth of a second to every command.
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        app(prog_name="evalsite")
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except Exception as error:
        from django.db import DatabaseError, InterfaceError, OperationalError

        # SQLite says that a file is corrupt with the base class itself.
        if isinstance(error, InterfaceError | OperationalError) or type(error) is DatabaseError:
            sys.exit(f"The database failed: {str(error).strip()}")
        raise
