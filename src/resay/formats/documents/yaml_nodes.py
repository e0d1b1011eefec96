"""YAML as nodes that know where they stand, so that it can be edited without a round trip."""

import re
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from resay.core.errors import FileError
from resay.text.literals import Span

_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")


def compose(text: str, path: Path) -> list[Node]:
    """The root of each document in the text."""
    try:
        return list(YAML(typ="safe", pure=True).compose_all(text))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        fault = getattr(error, "problem", None) or "a character is not allowed"
        raise FileError(f"{path}:{line + 1}: this is not valid YAML ({fault}); mend it") from None
    except RecursionError:
        raise FileError(f"{path}: the YAML is too deeply nested; flatten it") from None


def is_string(node: Node | None) -> bool:
    return isinstance(node, ScalarNode) and node.tag == "tag:yaml.org,2002:str"


def child(node: Node | None, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def scalar_span(text: str, node: Node) -> Span:
    """Where a scalar is written: after its anchor and tag, and without trailing space."""
    start, end = node.start_mark.index, node.end_mark.index
    properties = _PROPERTIES.match(text, start, end)
    return properties.end() if properties else start, start + len(text[start:end].rstrip())
