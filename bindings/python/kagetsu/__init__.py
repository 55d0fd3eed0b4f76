"""A Gomoku and Renju engine.

>>> game = Game("h8 h9 i9 a1 j8 a15", rule="renju")
>>> solve(game).verdict
'win'
"""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

from . import _native
from ._native import (
    Analysis,
    Engine,
    Game,
    Line,
    Proven,
    Record,
    Review,
    Solution,
    review,
    solve,
    verify,
)

__all__ = [
    "Analysis",
    "Engine",
    "Game",
    "Line",
    "Proven",
    "Record",
    "RecordWarning",
    "Review",
    "Solution",
    "dump",
    "dumps",
    "load",
    "loads",
    "review",
    "solve",
    "verify",
]

_Size = int | tuple[int, int] | str
_Records = Game | Record | Iterable[Game | Record]


class RecordWarning(UserWarning):
    """A part of a file was left out, as it was read or written."""


def _warn(texts: list[str]) -> None:
    for text in texts:
        warnings.warn(text, RecordWarning, stacklevel=3)


def loads(
    data: bytes | str, *, size: _Size | None = None, encoding: str | None = None
) -> list[Record]:
    """Read the games of a file's content, a list of moves or a link, in any format."""
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    records, texts = _native.read(data, size, encoding)
    _warn(texts)
    return records


def load(
    path: str | os.PathLike[str], *, size: _Size | None = None, encoding: str | None = None
) -> list[Record]:
    """Read the games of a file. `size` and `encoding` are for one that does not state them."""
    return loads(Path(path).read_bytes(), size=size, encoding=encoding)


def dumps(records: _Records, format: str = "sgf") -> bytes:
    """Give the content of a file in the format "sgf", "lib", "psq" or "moves"."""
    items = [records] if isinstance(records, Game | Record) else records
    data, texts = _native.write(
        [Record(it) if isinstance(it, Game) else it for it in items], format
    )
    _warn(texts)
    return data


def dump(records: _Records, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a file, whole or not at all. Its name tells the format, unless that is given."""
    ending = Path(path).suffix.lower().removeprefix(".")
    data = dumps(records, format or ("moves" if ending == "txt" else ending))
    target = Path(path).resolve()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
