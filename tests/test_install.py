"""An installation works from wherever it is moved to, with no help from the build tree."""
import json
import shlex
from pathlib import Path

import pytest

from harness import BUILD, ROOT, run

STEPS, RANKS = 12, 2


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installation")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def check_annotated_run(prefix, mpi):
    flags = run("pkg-config", "--cflags", "--libs", "weft",
                env={"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}).stdout
    program = mpi.compile(ROOT / "examples" / "heat.c", *shlex.split(flags))
    weft = Path("weft")
    weft.symlink_to(prefix / "bin" / "weft")
    run("./weft", "record", "-o", "run.weft", "--", *mpi.launcher(RANKS), program,
        env={"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": "loaded"})

    profile = run("./weft", "profile", "--csv", "run.weft").stdout
    assert f"\ndiffuse,{STEPS * RANKS}," in profile
    info = json.loads(run("./weft", "info", "--json", "run.weft").stdout)
    assert (info["complete"], info["messages"]) == (True, STEPS * 2 * (RANKS - 1))

    started = {Path(line.split("calling init: ")[1]).resolve()
               for log in Path().glob("loaded.*") for line in log.read_text().splitlines()
               if "calling init: " in line and "libweft" in line}
    assert started and all(prefix in path.parents for path in started)


def test_moved_installation_records(installation, mpi):
    check_annotated_run(installation, mpi)


def test_build_tree_serves_as_an_installation(mpi):
    check_annotated_run(BUILD, mpi)


def test_installation_names_no_absolute_library_path(installation):
    binaries = [installation / "bin" / "weft", *installation.rglob("*.so")]
    assert installation / "lib" / "libweft.so" in binaries
    assert str(BUILD) not in run("readelf", "--dynamic", *binaries).stdout
