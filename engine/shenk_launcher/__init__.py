"""The `shenk` command. It stands outside the package, so as to run before any of it is imported."""

import atexit
import gc


def main() -> None:
    # Starting up makes many objects and little garbage, so the collector's usual pace is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from shenk import cli

    cli.main()
