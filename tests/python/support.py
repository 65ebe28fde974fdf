"""Reports to test with, and two other ways to read them."""

import atexit
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SCRATCH = Path(tempfile.mkdtemp(prefix="tilescope-python-"))
atexit.register(shutil.rmtree, SCRATCH)
os.environ["XDG_CACHE_HOME"] = str(SCRATCH / "cache")


def shared(name: str) -> Path:
    path = ROOT.parent / "shared" / name
    if not path.exists():
        raise unittest.SkipTest(f"../shared/{name} is not at hand")
    return path


def sample(name: str) -> Path:
    return shared(f"samples/ipu/{name}")


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH))


@cache
def synthetic(settings: str = "") -> Path:
    """Two replicas of two IPUs, of which one was profiled, with every type of program."""
    folder = new_folder()
    usual = "tiles=16 layers=2 replicas=2 profiled-replicas=1 runs=3 all-programs=1"
    subprocess.run([os.environ["TILESCOPE_SYNTH"], folder, *usual.split(), *settings.split()], check=True)
    return folder


def changed(folder: Path, statements: str) -> Path:
    """A copy of a report's profile, alone and altered."""
    copy = new_folder()
    shutil.copyfile(folder / "profile.pop", copy / "profile.pop")
    with closing(sqlite3.connect(copy / "profile.pop")) as database:
        database.executescript(statements)
    return copy


def cli(command: str, folder: Path, *options: str) -> Any:
    arguments = [os.environ["TILESCOPE_CLI"], command, str(folder), "--json", *options]
    return json.loads(subprocess.run(arguments, check=True, capture_output=True).stdout)


def sql(folder: Path, query: str, *parameters: object) -> list[Any]:
    """Rows as tuples, or single values for a query of one column."""
    with closing(sqlite3.connect(f"{(folder / 'profile.pop').as_uri()}?immutable=1", uri=True)) as database:
        return [row if len(row) > 1 else row[0] for row in database.execute(query, parameters)]
