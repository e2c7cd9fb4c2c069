"""The one kind of error that the command line shows without a traceback."""

from collections.abc import Iterable


class InputError(ValueError):
    """The user's input cannot be used; the message names the cause."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among the valid ones."""
    from .networks import suggestion  # here, to keep it out of every command's start

    return InputError(f"Unknown {kind} '{name}'. {suggestion(name, valid)}")
