"""From Python's values to the library's options, and which options each function obeys."""

import difflib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy

from . import _native
from ._errors import KeywordError
from ._table import BY_KEYWORD, OPTIONS, Option, keyword_of

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


@dataclass(frozen=True)
class Function:
    """One of ours that takes options."""

    name: str
    command: str
    keys: frozenset[str]
    own_keywords: tuple[str, ...] = ()


def keys_of(command: str, groups: str, *, but: str = "", also: str = "") -> frozenset[str]:
    """The options of a command under these headings of its help."""
    rows = (row for row in OPTIONS if command in row.commands and row.group in groups.split())
    return frozenset({row.key for row in rows}.difference(but.split()).union(also.split()))


def _option_for(function: Function, keyword: str) -> Option:
    option = BY_KEYWORD.get(keyword)
    if option is None:
        known = [keyword_of(key) for key in function.keys] + ["config", *function.own_keywords]
        near = difflib.get_close_matches(keyword, known, n=1)
        remedy = f"Did you mean {near[0]}=?" if near else "See `stereoscope --help`."
        raise KeywordError(f"{function.name} has no keyword {keyword}=. {remedy}", keyword)
    if option.key not in function.keys:
        remedy = "Leave it out."
        if option.key in ("quiet", "verbose"):
            remedy = 'Set the level of logging.getLogger("stereoscope").'
        raise KeywordError(f"{keyword}= has no effect on {function.name}. {remedy}", keyword)
    return option


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, numpy.ndarray | numpy.generic) else value


def _texts(keyword: str, value: object) -> list[bytes]:
    """One for each item, however deeply they are nested."""
    value = _plain(value)
    if isinstance(value, str | bytes | os.PathLike):
        return [path_bytes(keyword, value)]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return [repr(value).encode()]
    if isinstance(value, Mapping):
        return [_named(keyword, name, item) for name, item in value.items()]
    if isinstance(value, Sequence) and value:
        return [text for item in value for text in _texts(keyword, item)]
    raise KeywordError(f"{keyword}= cannot be {value!r}. Give text, a number or a tuple.", keyword)


def _named(keyword: str, name: object, value: object) -> bytes:
    if isinstance(_plain(value), bool):
        value = "true" if value else "false"
    return b",".join(_texts(keyword, name)) + b"=" + b",".join(_texts(keyword, value))


def _values(option: Option, keyword: str, value: object) -> list[bytes]:
    if option.flag:
        if not isinstance(value, bool):
            raise KeywordError(f"{keyword}= cannot be {value!r}. Give True or False.", keyword)
        return [b"true" if value else b"false"]
    if option.key == "depth" and str(value) not in ("8", "16"):
        raise KeywordError(
            'depth= is the bits of a channel, 8 or 16. For distances, give depth_maps="metres".',
            keyword,
        )
    texts = _texts(keyword, value)
    if option.repeatable:
        return texts
    if option.placeholder == "WxH" and len(texts) == 2:
        return [b"x".join(texts)]
    if option.placeholder == "WxH+X+Y" and len(texts) == 4:
        x, y, width, height = texts
        return [b"%bx%b+%b+%b" % (width, height, x, y)]
    return [b",".join(texts)]


def path_bytes(keyword: str, path: Path) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise KeywordError(f"{keyword} must be text or a path, not {type(path).__name__}.", keyword)
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise KeywordError(f"{keyword} holds a null character. Leave it out.", keyword)
    return encoded


def to_words(function: Function, keywords: Mapping[str, object]) -> list[tuple[str, list[bytes]]]:
    """Each key, with its values as they would be typed. None stands for a keyword left out."""
    words: dict[str, list[bytes]] = {}
    for keyword, given in keywords.items():
        value = _plain(given)
        if value is None and keyword in BY_KEYWORD:
            continue
        option = _option_for(function, keyword)
        # To turn off --rectify only gives back the default, which is to rectify.
        if option.key == "rectify" and value is False:
            option, value = BY_KEYWORD["no_rectify"], True
        if option.key in words:
            raise KeywordError(f"{keyword}= says what another keyword says. Give one.", keyword)
        words[option.key] = _values(option, keyword, value)
    return list(words.items())


def to_options(
    function: Function,
    sources: Iterable[Path],
    config: Path | None,
    keywords: Mapping[str, object],
) -> _native.Options:
    return _native.make_options(
        function.command,
        [path_bytes("sources", source) for source in sources],
        to_words(function, keywords),
        None if config is None else path_bytes("config", config),
        list(function.keys),
    )
