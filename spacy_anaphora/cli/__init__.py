"""The `spacy-anaphora` command.

Each command is a module with `add_arguments(parser)` and `run(args) -> int`. Only the chosen
one is imported, and it imports spaCy inside `run`, so that `--help` answers at once.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..escaping import visible
from ..files import exiting_on_signals

_COMMANDS = {
    "resolve": "find the entities of texts, and what each pronoun refers to",
    "convert": "convert a corpus from one format to another",
    "score": "score a response against a key",
    "errors": "sort a response's errors by kind, with examples",
    "add-singletons": "add singletons to a corpus that lacks them (SPLICE)",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="spacy-anaphora", description="Anaphora resolution for spaCy."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    try:
        with exiting_on_signals():
            return int(args.run(args))
    except BrokenPipeError:
        # Python flushes standard output again on exit, which would fail once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"error: {visible(message)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
