"""The front end in a few files: fetching each of its 180 costs more than most tests' own steps."""

import json
import shutil
import subprocess

from webide.assets import STATIC, TEMPLATES
from webide.web.ide import FIRST_SHEETS


def bundle_static(folder):
    """Makes `folder` a stand-in for `static`."""
    shutil.copytree(STATIC, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("js"))
    _bundle_scripts(folder)
    _join_sheets(folder / "css")
    return folder


def _bundle_scripts(folder):
    esbuild = shutil.which("esbuild", path=STATIC.parent / "node_modules/.bin")
    assert esbuild, "Run scripts/test, or `npm ci`."
    imports = json.loads((TEMPLATES / "import-map.json").read_bytes())["imports"]
    aliases = [f"--alias:{name}=.{url}" for name, url in imports.items()]
    # `Ide` imports the editor's view, and must get the page's own copy.
    entries = ("static/js/main.js", f".{imports['@codemirror/view']}")
    options = ("--bundle", "--splitting", "--format=esm", "--log-level=error")
    places = ("--outbase=static", f"--outdir={folder}")
    subprocess.run([esbuild, *entries, *aliases, *options, *places], cwd=STATIC.parent, check=True)


def _join_sheets(folder):
    """In the page's own order."""
    sheets = sorted(folder.glob("*.css"), key=lambda sheet: sheet.stem)
    later = [sheet for sheet in sheets if sheet.stem not in FIRST_SHEETS]
    (folder / "later.css").write_bytes(b"\n".join(sheet.read_bytes() for sheet in later))
    for sheet in later:
        sheet.unlink()
