"""What the subcommands share: the flags for reading files, and telling the user how they were read."""

import argparse
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

LOG_ROLES = ("item", "user", "reward", "time", "position", "probability", "candidates")


def add_log_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `log_options` turns into the options of `read_log`."""
    add_file_options(parser, LOG_ROLES, ", ".join(LOG_ROLES))


def log_options(options: argparse.Namespace) -> dict[str, Any]:
    return file_options(options, "log", LOG_ROLES)


def add_file_options(parser: argparse.ArgumentParser, roles: Sequence[str], listing: str) -> Any:
    group = parser.add_argument_group("where a file leaves it open")
    add = group.add_argument
    add(
        "--columns",
        metavar="ROLE=COLUMN,...",
        type=partial(_columns, roles),
        action="extend",
        default=[],
        help=f"give columns, by name or by number from 1, their roles: {listing}",
    )
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--separator", metavar="MARK", help="what stands between cells, such as ';' or '\\t'")
    add("--encoding", metavar="NAME", help="the text's encoding, such as cp1251 or shift_jis")
    return group


def file_options(options: argparse.Namespace, file: str, roles: Sequence[str]) -> dict[str, Any]:
    """Return a reader's options: the flags for this file alone, or else those for all files."""
    found = {"columns": {role: column for role, column in options.columns if role in roles}}
    for name in ("header", "decimal", "separator", "encoding"):
        own = getattr(options, f"{file}_{name}", None)
        found[name] = getattr(options, name) if own is None else own
    return found


def _columns(known: Sequence[str], text: str) -> list[tuple[str, str]]:
    pairs = [
        (role.strip(), column.strip()) for role, _, column in (p.partition("=") for p in text.split(","))
    ]
    if not all(role in known and column for role, column in pairs):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not like user=1,item=2,reward=3; the roles are {', '.join(known)}"
        )
    return pairs


@contextmanager
def narrating(name: str) -> Iterator[list[str]]:
    """Show one logger's messages on stderr, and collect them. The verdict repeats the others' warnings."""
    messages: list[str] = []

    class Narrator(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.name.startswith(name):
                messages.append(
                    ("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()
                )
                print(messages[-1], file=sys.stderr)

    logger, narrator = logging.getLogger("graphdr"), Narrator()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(narrator)
    try:
        yield messages
    finally:
        logger.removeHandler(narrator)
        logger.setLevel(level)


@contextmanager
def announcing_compiles() -> Iterator[None]:
    """Explain the pauses of a first run, in which Numba has nothing cached."""
    from numba.core import event

    class Announcer(event.Listener):
        has_spoken = False

        def on_start(self, _: Any) -> None:
            if not self.has_spoken:
                print("Compiling for this machine; the result is kept for later runs.", file=sys.stderr)
            self.has_spoken = True

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:run_pass", Announcer()):
        yield
