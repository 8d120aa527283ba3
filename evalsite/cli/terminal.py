"""Arguments that several commands take, and how they print."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from annotation.formats.upload import Role, Upload
    from annotation.protocols.protocol import Protocol

Name = Annotated[str, typer.Argument(metavar="NAME", help="The campaign's name.")]
SystemFiles = Annotated[
    list[str],
    typer.Argument(metavar="SYSTEM_FILE...", help="One for each system: FILE or NAME=FILE."),
]
References = Annotated[
    list[str] | None, typer.Option("--ref", help="A reference file. Repeatable.")
]
Lang = Annotated[str, typer.Option(help="The language pair, such as en-de, or a single language.")]
Source = Annotated[Path | None, typer.Option(help="The source text.")]
Documents = Annotated[Path | None, typer.Option(help="A document id for each line.")]
OutputPath = Annotated[Path | None, typer.Option(help="Write to this file, not standard output.")]


def upload(argument: str | Path, role: Role = "") -> Upload:
    """Open FILE or NAME=FILE. A file whose own name has an equals sign is taken as it is."""
    from annotation.formats.upload import Upload

    name, equals, path = str(argument).partition("=")
    if not equals or Path(argument).exists():
        name, path = "", str(argument)
    return Upload(path, Path(path).open("rb"), name, role or ("system" if name else ""))


def uploads(
    files: Sequence[str | Path],
    source: Path | None,
    references: Sequence[str] | None,
    documents: Path | None = None,
    role: Role = "",
) -> list[Upload]:
    """Open all that a command was given. A folder stands for the files in it."""
    in_folders = [
        one for folder in files for one in sorted(Path(folder).rglob("*")) if one.is_file()
    ]
    _allow_open_files(len(files) + len(in_folders))
    return [
        *(upload(one, "source") for one in [source] if one),
        *(upload(one, "reference") for one in references or ()),
        *(upload(one, "documents") for one in [documents] if one),
        *(upload(one, role) for one in files if not Path(one).is_dir()),
        *map(upload, in_folders),
    ]


def _allow_open_files(more: int) -> None:
    """A shell may allow as few as 256, and a folder of media often holds thousands."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(allowed + more, most), most))


def protocol(argument: str) -> Protocol | str:
    """The protocol in a TOML file, or else the name of a preset."""
    if not argument.endswith(".toml"):
        return argument
    from annotation.formats.protocol_toml import read_protocol

    return read_protocol(upload(argument))


def comma_separated(text: str) -> list[str]:
    return list(dict.fromkeys(part.strip().lower() for part in text.split(",") if part.strip()))


def note(message: str) -> None:
    print(message, file=sys.stderr)


def write(chunks: Iterable[bytes], output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.writelines(chunks)
        return
    with output.open("wb") as file:
        file.writelines(chunks)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the share that is done. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
