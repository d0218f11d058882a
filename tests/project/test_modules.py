"""Every module imports. `.ci/other-python` runs this on the oldest and the newest Python."""

import subprocess
import sys

import pytest

IMPORT_ALL = """
import importlib, pkgutil, course_kit
for module in pkgutil.walk_packages(course_kit.__path__, "course_kit."):
    try:
        if module.name != "course_kit.__main__":
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "triton", "taichi", "jupyterhub", "jupyter_server"):
            raise
"""


@pytest.mark.slow
def test_every_module_imports():
    done = subprocess.run([sys.executable, "-c", IMPORT_ALL], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
