"""Starts the program."""

import gc
import sys


def run() -> None:
    """Runs the command line, with the economies that only a whole process may make."""
    # Facts pile up and hold no cycles, so the collector's passes find nothing, slowly.
    gc.set_threshold(2_000_000)
    try:
        from .cli import main  # here, so that a Ctrl-C during the imports is caught too

        main(prog_name="doxygen-to-sqlite")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # spares a last pass over every object at exit


if __name__ == "__main__":
    run()
