"""Where `hashlife` and `python -m hashlife` both begin."""

import gc
import os

from hashlife.support import system


def main() -> None:
    """Prepares this process for a command, and runs the one that its arguments name."""
    # These two settings must be made before the commands are imported. Imports leave no garbage, so
    # Python's collector is made to run less often, as it would only slow them.
    gc.set_threshold(50_000)
    # numpy would start a spinning thread on every core, for linear algebra that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from hashlife.cli.main import main as run_command

    system.prepare_command()
    run_command()


if __name__ == "__main__":
    main()
