"""Banned phrases as an automaton over folded characters.

A match may only begin at the edge of a word, so few are ever open at once. The state is the set
of open trie nodes, which finds overlaps as Aho-Corasick's suffix links do, and lets a sentence's
own bans run beside a long shared list that is compiled once.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from resay.text.phrases import expand_avoided


@dataclass(eq=False, slots=True)
class Node:
    children: dict[str, "Node"] = field(default_factory=dict)
    ends_phrase: bool = False
    """Banned if the word stops here."""
    ends_stem: bool = False
    """Banned however the word goes on."""


Open = tuple[tuple[Node, int], ...]
"""Matches in progress: each one's node, and the position where it began."""


@lru_cache(maxsize=16)
def compile_list(avoid: tuple[str, ...], forms: bool) -> Node:
    return compile_bans(expand_avoided(avoid, forms))


def compile_bans(folded_phrases: Iterable[str]) -> Node:
    root = Node()
    for phrase in folded_phrases:
        node = root
        for char in phrase.rstrip("*"):
            if char not in node.children:
                node.children[char] = Node()
            node = node.children[char]
        if phrase.endswith("*"):
            node.ends_stem = True
        else:
            node.ends_phrase = True
    return root


def follow(matches: Open, char: str) -> Open:
    return tuple((node.children[char], start) for node, start in matches if char in node.children)
