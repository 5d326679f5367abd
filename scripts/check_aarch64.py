"""Runs the aarch64 image's Python and packages under qemu, as a Raspberry Pi 5, and compares them with this machine.

    scripts/dev python -m scripts.check_aarch64 [FOLDER]

It needs root, a network, ../shared/data, and Debian's qemu-user and debootstrap. FOLDER keeps the downloads and both
sides' answers.
"""
# ruff: noqa: S603, S607, T201 - it runs tools from PATH, and reports

import compileall
import json
import os
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("ORNIMETRICS_MODELS", ROOT.parent / "shared/models")).with_name("data")
RODENT, SONG = DATA / "camera-traps/Wood_Mouse-SEQ77695/04.jpg", DATA / "sounds/birds/XC364467.mp3"
EXPECTED = {
    ("sight", "bird", "Poecile atricapillus"),
    ("sight", "rodent", None),
    ("sound", "bird", "Poecile rufescens"),
}
SEATTLE = ("--lat", "47.6", "--lon", "-122.3")  # it has both chickadees
TOLERANCE = 0.05  # of a score, or of the picture's side
PAGE_BYTES = 16384  # Raspberry Pi OS's, on a Pi 5
LOADED_SEGMENT = 1

# The runtimes choose their kernels by this file, and qemu would show them the host's.
PI_5_CORE = """processor\t: {}
Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm lrcpc dcpop asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x4
CPU part\t: 0xd0b
CPU revision\t: 1

"""
IMPORT_ALL = """
import importlib, pkgutil, platform, ornimetrics
assert platform.machine() == "aarch64"
for module in pkgutil.walk_packages(ornimetrics.__path__, "ornimetrics."):
    if module.name != "ornimetrics.__main__":
        importlib.import_module(module.name)
"""


def unpack_debian(system: Path) -> None:
    """Nothing is configured, so no aarch64 program need run."""
    options = ["--arch=arm64", "--download-only", "--variant=minbase", "--include=python3,libgomp1,libatomic1"]
    subprocess.run(["debootstrap", *options, "bookworm", system], check=True, stdout=subprocess.DEVNULL)
    for package in system.glob("var/cache/apt/archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, system], check=True)
    (system / "proc/cpuinfo").write_text("".join(map(PI_5_CORE.format, range(os.cpu_count() or 1))))


def install_packages(packages: Path) -> None:
    """As the Dockerfile does."""
    shutil.rmtree(packages, ignore_errors=True)
    platform = ["--python", sys.executable, "--python-platform", "aarch64-manylinux_2_36", "--only-binary", ":all:"]
    pins = ["--no-deps", "--requirement", ROOT / "addon/requirements.txt"]
    subprocess.run(["uv", "pip", "install", "--quiet", "--target", packages, *platform, *pins], check=True)
    subprocess.run(["sh", "-c", 'rm -r $(cat "$0")', ROOT / "addon/unused-files.txt"], cwd=packages, check=True)
    print(
        f"The packages take {sum(path.stat().st_size for path in packages.rglob('*') if path.is_file()) / 1e6:.0f} MB."
    )
    compileall.compile_dir(packages, quiet=2)  # bytecode is the same everywhere, and qemu is slow to make it


def fits_large_pages(library: Path) -> bool:
    """qemu has the host's small pages, so it would load a library that a Pi 5 refuses."""
    with library.open("rb") as file:
        header = file.read(4096)
    (start,), (size, count) = struct.unpack_from("<Q", header, 32), struct.unpack_from("<HH", header, 54)
    segments = (struct.unpack_from("<IIQQ", header, start + index * size) for index in range(count))
    return all((address - at) % PAGE_BYTES == 0 for kind, _, at, address in segments if kind == LOADED_SEGMENT)


def analyze(python: list[str], environment: dict[str, str], output: Path) -> list[dict[str, object]]:
    (bird,) = fetch(choose("sample", {})).values()
    command = [*python, "-m", "ornimetrics", "analyze", "--json", "--explain", *SEATTLE, SONG, RODENT, bird]
    with output.open("w") as file:
        subprocess.run(command, env=os.environ | environment, stdout=file, check=True)
    return [json.loads(line) for line in output.read_text().splitlines()]


def differences(ours: object, theirs: object, where: str = "") -> Iterator[tuple[float, str]]:
    """How far apart each value is. An answer that differs is infinitely far."""
    match ours, theirs:
        case list(), list() if len(ours) == len(theirs):
            for one, other in zip(ours, theirs, strict=True):
                yield from differences(one, other, where)
        case dict(), dict():
            for key in ours | theirs:  # of the three likeliest labels, the last may be another one
                yield from differences(ours.get(key, 0.0), theirs.get(key, 0.0), f"{where}.{key}")
        case float(), float():
            yield abs(ours - theirs), f"{where}: {ours} and {theirs}"
        case _ if ours != theirs:
            yield float("inf"), f"{where}: {ours} and {theirs}"


def main(folder: Path) -> None:
    if missing := [tool for tool in ("qemu-aarch64", "debootstrap") if not shutil.which(tool)]:
        sys.exit(f"It needs {' and '.join(missing)}. Install qemu-user and debootstrap.")
    system, packages = folder / "debian", folder / "packages"
    if not (system / "proc/cpuinfo").exists():
        unpack_debian(system)
    install_packages(packages)
    if refused := [str(path) for path in packages.rglob("*.so*") if not fits_large_pages(path)]:
        sys.exit(f"These would not load on a kernel with 16K pages: {', '.join(refused)}")

    emulated = ["qemu-aarch64", "-cpu", "cortex-a76", "-L", str(system), str(system / "usr/bin/python3"), "-P"]
    environment = {"PYTHONPATH": f"{ROOT / 'addon'}:{packages}"}
    subprocess.run([*emulated, "-c", IMPORT_ALL], env=os.environ | environment, check=True)
    print("Every module imports, and every library fits 16K pages.", flush=True)

    here = analyze([sys.executable], {}, folder / "here.jsonl")
    there = analyze(emulated, environment, folder / "aarch64.jsonl")
    found = {(one["sense"], one["kind"], one["species"]) for one in there if "sense" in one}
    gaps = sorted(differences(here, there), reverse=True)
    print(f"aarch64 found {sorted(found, key=str)}. Of {len(gaps)} numbers, these differ most:")
    print(*(line for _, line in gaps[:5]), sep="\n")
    if found != EXPECTED or gaps[0][0] > TOLERANCE:
        sys.exit(f"The answers are not the same. Both are in {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else ROOT / ".tools/aarch64").absolute())
