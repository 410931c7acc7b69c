"""An editable install reads the checkout, so only a real build shows what a wheel leaves out."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = "import sys; from setuptools import build_meta; build_meta.build_wheel(sys.argv[1])"


def list_tracked(folder):
    """What a clone would hold. A checkout can also hold the leavings of earlier builds, which would hide a gap."""
    if not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout.")
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=folder, text=True).split("\0")
    return [name for name in names if (folder / name).is_file()]


@pytest.mark.parametrize(
    ("project", "source", "packages"),
    [(".", "", ("graphapp/", "memory/", "shirube_site/")), ("client", "src/", ("shirube_client/",))],
    ids=["service", "client"],
)
def test_the_wheel_holds_every_file_of_its_packages_and_no_other(tmp_path, project, source, packages):
    tracked = list_tracked(ROOT / project)
    for name in tracked:
        (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / project / name, tmp_path / "clone" / name)

    subprocess.run([sys.executable, "-c", BUILD, tmp_path], cwd=tmp_path / "clone", check=True)

    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    expected = {name.removeprefix(source) for name in tracked if name.startswith(tuple(source + p for p in packages))}
    assert expected
    assert held == expected
