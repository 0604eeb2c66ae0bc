"""Where `hashlife` and `python -m hashlife` both begin."""

import gc
import os

from hashlife.support import system


def main() -> None:
    """Prepares this process for a command, and runs the one that its arguments name."""
    # Imports leave no garbage, and frequent collections would only slow them.
    gc.set_threshold(50_000)
    # numpy would start a spinning thread on every core, for linear algebra that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from hashlife.cli.main import main as run_command

    system.prepare_command()
    run_command()


if __name__ == "__main__":
    main()
