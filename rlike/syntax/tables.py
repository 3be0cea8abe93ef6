"""The LALR tables that Lark computes from r.lark, kept in the user's cache folder.

Importing Lark takes a quarter of the start-up budget, so it is imported only to fill the cache.
"""

from __future__ import annotations

import marshal
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rlike.cache import cached_bytes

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
    version = zlib.crc32(grammar.encode() + repr(Tables._fields).encode())
    stored = cached_bytes("grammar", f"{version:x}", lambda: marshal.dumps((*_compute(grammar),)))
    return Tables(*marshal.loads(stored))


def _compute(grammar: str) -> Tables:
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
