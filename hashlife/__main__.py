"""Where `hashlife` and `python -m hashlife` both begin."""

import os

from hashlife.cli import main as commands
from hashlife.support import system


def main() -> None:
    # numpy would start a spinning thread on every core, for linear algebra that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    system.prepare_command()
    commands.main()


if __name__ == "__main__":
    main()
