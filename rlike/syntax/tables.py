"""The LALR tables that Lark computes from r.lark, kept in the user's cache folder.

Importing Lark takes a quarter of the start-up budget, so it is imported only to fill the cache.
"""

from __future__ import annotations

import marshal
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rlike.cache import cache_folder

GRAMMAR = Path(__file__).with_name("r.lark")
END = "$END"


class Tables(NamedTuple):
    token_pattern: str
    """A regular expression with a named group for each terminal."""
    rules: list[tuple[str, int, str | None]]
    """Each rule's name, its length, and the function that builds its node."""
    actions: list[dict[str, int]]
    """By state and next symbol: a state to shift to, or `~n` to reduce by rule `n`."""
    start: int
    accept: int


@cache
def tables() -> Tables:
    grammar = GRAMMAR.read_text(encoding="utf-8")
    fingerprint = zlib.crc32(grammar.encode() + repr(Tables._fields).encode())
    return cached_tables(grammar, cache_folder() / f"grammar-{fingerprint:08x}.bin")


def cached_tables(grammar: str, path: Path) -> Tables:
    # zlib's checksum turns a damaged file into an error, where marshal alone might load it.
    with suppress(OSError, zlib.error, EOFError, ValueError, TypeError):
        return Tables(*marshal.loads(zlib.decompress(path.read_bytes())))
    computed = compute_tables(grammar)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(zlib.compress(marshal.dumps(tuple(computed))))
        draft.replace(path)
    return computed


def compute_tables(grammar: str) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic")
    table = lark.parse_interactive().parser_state.parse_conf.parse_table
    terminals = sorted(lark.terminals, key=lambda t: (-t.priority, -t.pattern.max_width))
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    return Tables(
        token_pattern="|".join(f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in terminals),
        rules=[
            (f"{rule.origin.name}", len(rule.expansion), rule.alias and f"{rule.alias}")
            for rule in lark.rules
        ],
        actions=[
            {
                f"{symbol}": target if action is Shift else ~numbers[target]
                for symbol, (action, target) in table.states[state].items()
            }
            for state in range(len(table.states))
        ],
        start=table.start_states["start"],
        accept=table.end_states["start"],
    )
