"""Finding the files that a user means, and each one's reader."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from resay.core.errors import FileError
from resay.formats.documents.delimited import Delimited
from resay.formats.documents.document import Document
from resay.formats.documents.json_files import JsonLines, JsonMessages
from resay.formats.documents.plain import PlainText

KINDS = {
    **dict.fromkeys([".txt", ".text"], "text"),
    **dict.fromkeys([".md", ".markdown", ".mdx"], "markdown"),
    **dict.fromkeys([".csv", ".tsv"], "table"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".json", ".arb"], "json"),
    **dict.fromkeys([".yaml", ".yml"], "yaml"),
    ".xlsx": "xlsx",
}

# Passed over in a folder, though any of them can be named.
_SKIPPED = (
    *(".*", "~$*", "node_modules", "venv", "site-packages", "licen[sc]e.*", "copying.*"),
    *("package*.json", "composer.json", "[tj]sconfig*.json", "*-lock.*", "*compose.y*ml"),
    *("mkdocs.yml", "requirements*.txt", "cmakelists.txt", "robots.txt"),
)


def kind_of(path: Path) -> str:
    if not path.exists():
        raise FileError(f"cannot read {path}: there is no such file; check the path")
    if path.suffix and path.suffix.lower() not in KINDS:
        raise FileError(f"{path}: resay cannot read {path.suffix} files; use {', '.join(KINDS)}")
    return KINDS.get(path.suffix.lower(), "text")


def open_document(path: Path, columns: Sequence[str] = ()) -> Document:
    """Other libraries' parsers are imported only when needed, which keeps `lint` quick."""
    match kind_of(path):
        case "markdown":
            from resay.formats.documents.markdown import Markdown

            return Markdown(path)
        case "yaml":
            from resay.formats.documents.yaml_messages import YamlMessages

            return YamlMessages(path, columns)
        case "xlsx":
            from resay.formats.documents.workbook import Workbook

            return Workbook(path, columns)
        case "table":
            return Delimited(path, columns)
        case "jsonl":
            return JsonLines(path, columns)
        case "json":
            return JsonMessages(path, columns)
        case _:
            return PlainText(path)


def find_documents(paths: Sequence[Path], *, outside: Path | None = None) -> dict[Path, Path]:
    """Each file once, with its path below the folder that it was found in, or else its name."""
    found: dict[Path, tuple[Path, Path]] = {}
    for path in paths:
        if not path.is_dir():
            kind_of(path)
            found.setdefault(path.resolve(), (path, Path(path.name)))
            continue
        files = list(_walk(path, outside.resolve() if outside else None))
        if not files:
            raise FileError(f"{path} holds no file that resay reads; it reads {', '.join(KINDS)}")
        for file in files:
            found.setdefault(file.resolve(), (file, file.relative_to(path)))
    return dict(found.values())


def _walk(top: Path, outside: Path | None) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(
            name
            for name in folders
            if not _is_skipped(name) and Path(folder, name).resolve() != outside
        )
        for name in sorted(names):
            path = Path(folder, name)
            is_own_file = path.is_file() and not path.is_symlink()
            if path.suffix.lower() in KINDS and not _is_skipped(name) and is_own_file:
                yield path


def _is_skipped(name: str) -> bool:
    return any(fnmatch(name.lower(), pattern) for pattern in _SKIPPED)
