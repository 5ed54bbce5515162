"""The demo, and the package installer behind it."""
import os
from pathlib import Path

from PIL import Image

from harness import ROOT, run


def test_demo_leaves_a_summary_and_a_picture(mpi):
    done = run(ROOT / "scripts" / "demo", mpi.name, timeout=300)
    assert "after 12 steps on 4 ranks" in done.stdout
    assert "recorded 4 ranks" in done.stderr
    with Image.open(done.stdout.splitlines()[-1].removeprefix("Picture: ")) as picture:
        assert len(set(picture.getdata())) > 10


def install(missing, group):
    """Runs the installer over mock package tools, and returns the apt-get commands it gave."""
    mocks = {"dpkg-query": f'[ "$4" != "{missing}" ] && echo "installed "',
             "apt-get": 'echo "$DEBIAN_FRONTEND $*" >>apt.log', "sudo": 'exec "$@"'}
    for name, body in mocks.items():
        Path(name).write_text(f"#!/bin/sh\n{body}\n")
        Path(name).chmod(0o755)
    Path("apt.log").touch()
    run(ROOT / "scripts" / "install-packages", group,
        env={"PATH": f"{os.getcwd()}:{os.environ['PATH']}"})
    return [line.split() for line in Path("apt.log").read_text().splitlines()]


def test_only_missing_packages_are_installed():
    update, installation = install("libmpich-dev", "test")
    assert update[-1] == "update"
    assert installation[0] == "noninteractive"
    assert installation[-3:] == ["--yes", "--no-install-recommends", "libmpich-dev"]


def test_apt_is_left_alone_when_nothing_is_missing():
    assert install("libmpich-dev", "openmpi") == []
