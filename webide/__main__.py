import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` puts the current folder first, and that is often the user's project.
    if not sys.flags.safe_path and Path(sys.path[0]) == Path.cwd():
        del sys.path[0]

    from webide.cli import main

    main(prog_name="webide")
