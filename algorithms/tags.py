"""What a model says that it accepts. Every worker asks, so this imports no library."""

from typing import Any


def allows_nan(model: Any) -> bool:
    """scikit-learn's tag, or else an attribute of that name."""
    try:
        return bool(model.__sklearn_tags__().input_tags.allow_nan)
    except Exception:  # no tags, or those of a class that was not instantiated
        return bool(getattr(model, "allow_nan", False))
