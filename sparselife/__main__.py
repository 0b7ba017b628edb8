"""The entry point of both `sparselife` and `python -m sparselife`."""

import sys

_INTERRUPTED = 130


def main() -> None:
    try:
        # This takes a tenth of a second, in which Ctrl-C would otherwise print a traceback.
        from sparselife import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
