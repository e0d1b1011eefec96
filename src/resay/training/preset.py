"""From a preset and `KEY=VALUE` overrides to a run's settings."""

import tomllib
from collections.abc import Sequence
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from resay.core.text_file import read_text
from resay.training.errors import TrainingError
from resay.training.settings import AdapterSettings, Settings

ARCHITECTURES = ("adapter",)

_PRESETS = Path(__file__).with_name("presets")
_PRESET_BYTES = 100_000


def default_preset(architecture: str) -> str:
    return "fast"


def read_preset(architecture: str, preset: str) -> dict[str, Any]:
    """A preset's values. A file of the user's changes the default preset."""
    folder = _PRESETS / "adapter"
    built_in = {file.stem: file for file in sorted(folder.glob("*.toml"))}
    if preset in built_in:
        return _read_toml(built_in[preset])
    if not Path(preset).is_file():
        raise TrainingError(
            f"{architecture} has no preset {preset!r}; give {', '.join(built_in)} or a TOML file"
        )
    return read_preset(architecture, default_preset(architecture)) | _read_toml(Path(preset))


def make_settings(architecture: str, values: dict[str, Any], overrides: Sequence[str]) -> Settings:
    kind = AdapterSettings
    types = {setting.name: setting.type for setting in fields(kind)}
    values = dict(values)
    for override in overrides:
        name, equals, text = (part.strip() for part in override.partition("="))
        if not equals:
            raise TrainingError(f"--set {override} has no value; write it as KEY=VALUE")
        values[name] = _parse(text, types.get(name))
    for name in values.keys() - types.keys():
        near = get_close_matches(name, types, n=1)
        remedy = f"did you mean {near[0]}?" if near else f"choose from {', '.join(sorted(types))}"
        raise TrainingError(f"{architecture} has no setting {name!r}; {remedy}")
    return kind(**values)


def _read_toml(file: Path) -> dict[str, Any]:
    text = read_text(file, max_bytes=_PRESET_BYTES)
    try:
        return tomllib.loads("\n".join(text.splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise TrainingError(f"{file}: {error}; write each setting as `key = value`") from None


def _parse(text: str, kind: object) -> Any:
    """The value that a text stands for. What does not parse is left for `Settings` to refuse."""
    if kind is bool:
        return {"true": True, "false": False}.get(text.lower(), text)
    try:
        return int(text) if kind is int else float(text) if kind is float else text
    except ValueError:
        return text
