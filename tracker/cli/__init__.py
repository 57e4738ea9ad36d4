"""The `tracker` program. Each subcommand imports only what it needs, so that scripts start quickly."""

import errno
import gc
import os
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Collect less often: starting up makes many objects and hardly any garbage.
    from tracker.cli.arguments import parse
    from tracker.cli.console import Console, write_utf8
    from tracker.cli.wildcards import expand_wildcards
    from tracker.engine.message import Refusal
    from tracker.storage.errors import os_cause

    write_utf8()
    arguments = parse(sys.argv[1:] if argv is None else argv)
    expand_wildcards(arguments)
    console = Console(arguments.lang)
    try:
        status: int = arguments.subcommand.run(arguments, console)
    except Refusal as refusal:
        console.refuse(refusal)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Usually standard output has failed. Point it at nothing, or Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # A closed pipe (EINVAL on Windows) needs no message.
            console.warn(os_cause(error))
        return 1
    except Exception as fault:
        from tracker.storage.fault_reports import report

        console.warn(report(fault))
        return 1
    gc.freeze()  # This skips the garbage collection at exit, which only costs time.
    return status
