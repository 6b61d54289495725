"""Descriptions that show well in a terminal and in a notebook."""

import html
import json
from pathlib import Path
from typing import Any

from . import _types


class Info(dict[str, Any]):
    """What was fitted: a dictionary as from `polydens info --json`, which prints as a summary."""

    def __init__(self, text: str, document: str) -> None:
        super().__init__(json.loads(document))
        self._text = text.rstrip()

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"


class Page(str):
    """The text of an HTML page, which a notebook shows in a frame."""

    def save(self, path: _types.Path) -> None:
        Path(path).write_text(self, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<an HTML page of {len(self):,} characters>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 45em; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self)}"></iframe>'
