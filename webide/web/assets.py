"""Where the front end's files are, and what type a file is served as."""

import mimetypes
from pathlib import Path, PurePath

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent
STATIC = _HOME / "static"
TEMPLATES = _HOME / "templates"

# Python's own table, not the system's: the Windows registry often calls .js plain text, and
# browsers then refuse to run modules.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".cjs": "text/javascript",
    ".js": "text/javascript",
    ".m4a": "audio/mp4",
    ".map": "application/json",
    ".md": "text/plain",
    ".mjs": "text/javascript",
    ".ogg": "audio/ogg",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


def media_type(path: str) -> str:
    return _TYPES.get(PurePath(path).suffix.lower(), "application/octet-stream")
