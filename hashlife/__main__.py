"""Where `hashlife` and `python -m hashlife` both begin."""

from hashlife.cli import main as commands
from hashlife.support import system


def main() -> None:
    system.prepare_command()
    commands.main()


if __name__ == "__main__":
    main()
