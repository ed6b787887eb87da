"""What type a file is served as, in the checks and in the preview alike."""

import mimetypes
from pathlib import PurePath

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
