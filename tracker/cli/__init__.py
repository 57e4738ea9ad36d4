"""The `tracker` program. Each call imports only what it needs, so that scripts start quickly."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Starting up and loading make many objects, and hardly any garbage.
    from tracker.cli.arguments import CALLS, parse
    from tracker.cli.console import Console, write_utf8
    from tracker.cli.wildcards import expand_wildcards
    from tracker.engine.message import Refusal
    from tracker.storage.errors import os_cause

    write_utf8()
    arguments = parse(sys.argv[1:] if argv is None else argv)
    expand_wildcards(arguments)
    console = Console(arguments.lang)
    module, function = CALLS[arguments.call]
    try:
        status: int = getattr(import_module(f"{__name__}.{module}"), function)(arguments, console)
    except Refusal as refusal:
        console.refuse(refusal)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # As a rule it is standard output that has failed, and Python would complain again as it flushed on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Whatever was reading has gone; Windows says EINVAL.
            console.warn(os_cause(error))
        return 1
    except Exception as fault:
        from tracker.storage.fault_reports import report

        console.warn(report(fault))
        return 1
    gc.freeze()  # Python would otherwise walk everything once more on the way out.
    return status
