"""The `tilecount` command."""

import signal
import sys

from . import _native


def main() -> None:
    # The program has its own way with Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.run_program(["tilecount", *sys.argv[1:]])


if __name__ == "__main__":
    main()
