"""Finds the `mutagrade` program that belongs with this package."""

from __future__ import annotations

import importlib.metadata
import os
import shutil
from pathlib import Path

from mutagrade._errors import GraderError

NAME = "mutagrade"
# The folder that the package is installed in, such as `site-packages`.
SITE = Path(os.path.abspath(__file__)).parent.parent


def find_binary() -> str:
    """The program from this package's own wheel, or the one on PATH if there was no wheel."""
    for path in _installed_paths():
        if path.is_file():
            return str(path)
    on_path = shutil.which(NAME)
    if on_path is None:
        raise GraderError(
            f"the mutagrade program is not installed with the package in {SITE}, and is not on "
            "PATH. Install the package again with pip"
        )
    return on_path


def _installed_paths() -> list[Path]:
    """Where an installer may have put the program."""
    # `pip install --target` moves the program here, and leaves its list of files out of date.
    paths = [SITE / "bin" / NAME]
    for distribution in importlib.metadata.distributions(name=NAME, path=[str(SITE)]):
        for file in distribution.files or []:
            if file.name == NAME:
                paths.append(SITE / file)
    return paths
