"""`python -m rlike`, for when pip's scripts folder is not on the PATH."""

from rlike.console.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
