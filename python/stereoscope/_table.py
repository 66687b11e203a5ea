"""The library's table of options, and how a keyword stands for a flag."""

import json
import re
from dataclasses import dataclass

from . import _native


@dataclass(frozen=True)
class Option:
    key: str
    names: str
    flag: bool
    repeatable: bool
    placeholder: str
    group: str
    commands: list[str]


def keyword_of(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_")


OPTIONS = [Option(**row) for row in json.loads(_native.option_table())]
BY_FLAG = {name: row for row in OPTIONS for name in row.names.split(",") if name.startswith("-")}
BY_KEYWORD = {keyword_of(name): row for name, row in BY_FLAG.items() if name.startswith("--")}

# A command in backquotes stays as it is, and so does a flag that is part of a path or in quotes.
_MENTION = re.compile(
    r"`[^`]*`|(?<![^\s(])(?P<flag>--[a-z]+(?:-[a-z]+)*|-o)(?![\w/-]|\.\w)"
    r"(?P<rest> (?P<word>-?\w(?:[\w.,:+=]|-(?!-))*(?<![.,:])))?"
)


def _as_keyword(mention: re.Match[str]) -> str:
    option = BY_FLAG.get(mention["flag"])
    if option is None:
        return "config=" + (mention["rest"] or "") if mention["flag"] == "--config" else mention[0]
    keyword, word = keyword_of(option.key), mention["word"] or ""
    if option.flag:
        return f"{keyword}=True{mention['rest'] or ''}"
    if re.fullmatch(r"-?\d+(\.\d+)?", word):
        return f"{keyword}={word}"
    # Values are told from the sentence's own words by their digits, capitals or punctuation.
    if word and (word in option.placeholder.split("|") or re.search(r"[^a-z]", word)):
        return f'{keyword}="{word}"'
    return f"{keyword}={mention['rest'] or ''}"


def in_keywords(message: str) -> str:
    """Says `bayer=` where the library says `--bayer`."""
    return _MENTION.sub(_as_keyword, message)
