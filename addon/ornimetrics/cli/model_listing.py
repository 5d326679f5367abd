"""What `models` does and prints."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ornimetrics.cli.bars import Bars
from ornimetrics.errors import ModelError
from ornimetrics.files import PARTIAL
from ornimetrics.inference import hailo_probe
from ornimetrics.inference.manifest import ModelSpec, all_models, manifest_problems
from ornimetrics.inference.store import fetch, locate
from ornimetrics.messages.sense import ModelStatus


def print_models() -> None:
    table = Table("Role", "ID", "Model", "Size", "Licence", "State", box=box.SIMPLE_HEAD)
    table.columns[1].no_wrap = table.columns[3].no_wrap = True
    for spec in sorted(all_models().values(), key=lambda spec: spec.role):
        licence = spec.licence + ("" if spec.commercial or "commercial" in spec.licence else " (non-commercial)")
        name = f"{spec.id}*" if spec.default else spec.id
        table.add_row(*map(Text, (spec.role, name, spec.title, _size(spec), licence, _state(spec))))
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)
    typer.echo("* The default. Choose another on the page, with `models` in the settings, or with --model ROLE=ID.")
    for problem in manifest_problems().values():
        typer.echo(problem, err=True)


def _size(spec: ModelSpec) -> str:
    sizes = [path.stat().st_size if (path := locate(file)) else file.size for file in spec.files.values()]
    total = f"{sum(sizes) / 1e6:.1f} MB"
    return total if all(sizes) else f"{total}+" if any(sizes) else "unknown"


def _state(spec: ModelSpec) -> str:
    absent = [file for file in spec.files.values() if locate(file) is None]
    needs = [file.name for file in absent if not (file.url or file.hub)]
    if spec.needs_hailo and not hailo_probe.is_present():
        needs.append("a Hailo")
    return f"needs {', '.join(needs)}" if needs else "to download" if absent else "here"


def download_models(ids: Sequence[str], folder: Path | None) -> bool:
    """Whether all came. One that fails does not stop the others."""
    known, fine = all_models(), True
    if unknown := [name for name in ids if name not in known]:
        raise ModelError(f"There is no model called '{unknown[0]}'. `ornimetrics models` lists them.")
    for spec in (spec for spec in known.values() if spec.files and (spec.default or spec.id in ids)):
        try:
            files = _fetch(spec)
            if folder:
                _copy((path for use, path in files.items() if not spec.files[use].package), folder)
        except ModelError as error:
            typer.echo(f"{spec.id}: {error}", err=True)
            fine = False
        else:
            typer.echo(f"{spec.id}: {_size(spec)}, {spec.licence}")
    if folder and fine:
        typer.echo(f"Copy the files in {folder} to the `models` folder in the offline station's data folder.")
    return fine


def _fetch(spec: ModelSpec) -> dict[str, Path]:
    with Bars() as bars:
        return fetch(spec, lambda _, share: bars.show_download(ModelStatus(spec.role, spec.id, "downloading", share)))


def _copy(paths: Iterable[Path], folder: Path) -> None:
    for path in paths:
        partial = folder / f"{path.name}{PARTIAL}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, partial).replace(folder / path.name)
        except OSError as error:
            if partial.is_file():
                partial.unlink()
            raise ModelError(f"{path.name} cannot be copied to {folder}: {error.strerror}.") from None


def verify_models() -> bool:
    from ornimetrics.cli.checks.models import check_manifests, check_model

    here = [spec for spec in all_models().values() if spec.files and (spec.pack == "own" or _state(spec) == "here")]
    checks = [*map(check_model, here), *check_manifests()]
    for check in checks:
        typer.echo(check)
    return not any(check.failed for check in checks)
