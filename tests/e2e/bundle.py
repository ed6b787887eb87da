"""The IDE's own modules in a few files: fetching each one costs more than most tests do."""

import shutil
import subprocess

from webide.assets import STATIC


def bundle_static(folder):
    """Makes `folder` a stand-in for `static`. Libraries still come through the import map."""
    shutil.copytree(STATIC, folder, dirs_exist_ok=True)
    shutil.rmtree(folder / "js")
    esbuild = shutil.which("esbuild", path=STATIC.parent / "node_modules/.bin")
    assert esbuild, "Run scripts/test, or `npm ci`."
    options = ("--bundle", "--splitting", "--format=esm", "--packages=external")
    main = STATIC / "js/main.js"
    command = [esbuild, main, *options, "--log-level=warning", f"--outdir={folder / 'js'}"]
    subprocess.run(command, check=True)
    return folder
