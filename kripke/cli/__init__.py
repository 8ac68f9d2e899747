"""The `kripke` command. It reads arguments and prints results; the library does the rest."""

import gc
import os
import signal

INTERRUPTED = 130


def main() -> None:
    """Nothing heavy is imported before this, so that Ctrl-C is quiet from the start."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))  # there is nothing to tidy up yet
    # Start-up is most of a small check, and makes no garbage: collecting during it and at exit only costs time.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses those threads, and they take time to start
    from kripke.cli.app import run

    gc.freeze()
    signal.signal(signal.SIGINT, usual)
    try:
        run()
    finally:
        gc.freeze()
