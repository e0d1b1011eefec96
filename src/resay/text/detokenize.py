"""Undoing the tokenisation of research corpora, and leaving ordinary text as it is.

The detokenisers of NLTK and Moses each know one scheme, and both respace ordinary text.
"""

import regex

_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_ESCAPES = {"&apos;": "'", "&quot;": '"', "&amp;": "&", " @-@ ": "-", "\\/": "/", "\\*": "*"}
_BRACKET = regex.compile("|".join(_BRACKETS), regex.IGNORECASE)
_CODE = regex.compile(r"((?<!`)`[^`\s](?:[^`]*[^`\s])?`(?!`))")

_CLITIC = regex.compile(
    r"(?<=\p{L}) (n) ?(['’]) ?(t)\b"
    r"|(?<=n)(?: (['’]) ?|(['’]) )(t)\b(?!['’])"
    r"|(?<=[\p{L}\p{N}.)]) (['’])(s|m|d|re|ve|ll)(?![\w'’-])"
    r"|(?<=\p{L}) (['’]) (s|m|d|re|ve|ll)(?![\w'’-]| ['’])",
    regex.IGNORECASE,
)
_SIGN = regex.compile(
    r"[\w)\"'%] [,;] |[\w)\"'%] [.?!]+(?<!\.\.)(?: (?:''|[\"')]))*\s*$"
    r"|`` .* ''| &apos;| @-@ "
)
_STEPS = [
    (regex.compile(pattern, regex.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"(?<!\S)(?:``|'')(?!\S)", '"'),
        (r'(?<!\S)" ([^"]*?) "(?!\S)', r'"\1"'),
        (r"(?<!\S)[`'] (.+?) '(?!\S)", r"'\1'"),
        (r"(?<=\ws) '(?!\S)", "'"),
        (r"(?<=\S) ([,;:.?!]+)(?=[\"')\]]*(?:\s|$))", r"\1"),
        (r"([(\[{“‘]) ", r"\1"),
        (r" ([)\]}”])", r"\1"),
        (r"(?<=\d) %", "%"),
        (r"(?<!\d ?)([\p{Sc}#]) (?=\d)", r"\1"),
        (r"\b(gon|wan) (na)\b|\b(got) (ta)\b", r"\1\2\3\4"),
    ]
]


def detokenize(text: str) -> str:
    """The text as a person would type it: `-LRB- do n't ! -RRB-` becomes `(don't!)`."""
    parts = _CODE.split(text)  # Code is at the odd places.
    prose = "code".join(parts[::2])
    if not any(sign.search(prose) for sign in (_SIGN, _BRACKET, _CLITIC)):
        return text
    if "\0" in text:
        return _join_tokens(text)
    parts[::2] = _join_tokens("\0".join(parts[::2])).split("\0")
    return "".join(parts)


def _join_tokens(text: str) -> str:
    text = _BRACKET.sub(lambda match: _BRACKETS[match[0].upper()], text)
    for escape, plain in _ESCAPES.items():
        text = text.replace(escape, plain)
    text = _CLITIC.sub(lambda match: "".join(match.groups("")), text)
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return text
