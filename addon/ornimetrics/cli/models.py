"""`ornimetrics models`."""

from pathlib import Path
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, data_folder

models = typer.Typer(help="List, download and verify models.", rich_markup_mode=None)
_Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Models, besides the defaults.")]


@models.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, data: Data = None) -> None:
    context.obj = data
    if context.invoked_subcommand is None:
        list_models(context)


@models.command("list")
def list_models(context: typer.Context, data: Data = None) -> None:
    """Show every model, with its size and licence."""
    from ornimetrics.cli.model_listing import print_models

    data_folder(data or context.obj)
    print_models()


@models.command()
def download(
    context: typer.Context,
    ids: _Ids = None,
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Also copy them here, for an offline station.")] = None,
    data: Data = None,
) -> None:
    """Get the default models, and any others that are named."""
    from ornimetrics.cli.model_listing import download_models

    data_folder(data or context.obj)
    if not download_models(ids or [], to):
        raise typer.Exit(1)


@models.command()
def verify(context: typer.Context, data: Data = None) -> None:
    """Check the models that are here: their checksums, and that they load and run."""
    from ornimetrics.cli.model_listing import verify_models

    data_folder(data or context.obj)
    if not verify_models():
        raise typer.Exit(1)
