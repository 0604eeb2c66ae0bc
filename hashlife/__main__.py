"""Where `hashlife` and `python -m hashlife` both begin."""

import gc
import os

from hashlife.support import system


def main() -> None:
    gc.set_threshold(50_000)  # Imports leave no garbage, and looking for some would slow them.
    # numpy would start a spinning thread on every core, for linear algebra that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from hashlife.cli import main as commands

    system.prepare_command()
    commands.main()


if __name__ == "__main__":
    main()
