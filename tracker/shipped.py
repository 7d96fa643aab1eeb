"""The folders that come with the package."""

from pathlib import Path


def shipped(name: str) -> Path:
    """Find a folder that a wheel has inside the package, and a checkout has beside it."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name
