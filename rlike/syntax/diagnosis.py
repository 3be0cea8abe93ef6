"""Wording a syntax error as R does, and working out what the student meant."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from rlike.syntax.errors import ParseError
from rlike.syntax.tables import END
from rlike.syntax.tokens import KEYWORDS, UNKNOWN, Token, tokenize
from rlike.values import Source, Span

_TOKEN_NAMES = {
    END: "end of input",
    UNKNOWN: "input",
    "PLACEHOLDER": "input",
    "NAME": "symbol",
    "STRING": "string constant",
    "NUMBER": "numeric constant",
    "CONSTANT": "numeric constant",
    "LEFT_ARROW": "assignment",
    "SPECIAL": "SPECIAL",
}
_SPELLINGS = {"->>": "->", "**": "^", "\\": "\\\\"}
_OPERANDS = ("NAME", "STRING", "NUMBER", "CONSTANT", "NULL")
_PARTNER = {"(": ")", "[": "]", "[[": "]]", "{": "}"}
_CONTEXT_WIDTH = 250


class Word(NamedTuple):
    kind: str
    span: Span

    @property
    def text(self) -> str:
        return self.span.text


class Scene(NamedTuple):
    """What the parser had seen when it stopped."""

    found: Word
    earlier: list[Word]
    """The statement's tokens before `found`, without line breaks."""
    opener: Word | None
    """The innermost bracket that is still open."""

    @property
    def previous(self) -> Word:
        return self.earlier[-1] if self.earlier else Word("", Span(Source(""), 0, 0))

    @property
    def rest(self) -> str:
        """The line from the offending token onwards."""
        return self.found.span.source.text[self.found.span.start :].partition("\n")[0]

    @property
    def line(self) -> str:
        before = self.found.span.source.text[: self.found.span.start]
        return before.rpartition("\n")[2] + self.rest

    @property
    def starts_line(self) -> bool:
        return not self.earlier or self.previous.span.line < self.found.span.line


def unexpected(source: Source, since: int, token: Token, brackets: list[Token]) -> ParseError:
    """The error for a token that cannot continue the statement that began after `since`."""

    def word(token: Token) -> Word:
        return Word(token[0], Span(source, token[1], token[2]))

    tokens = tokenize(source.text[: token[1]], since)
    earlier = [word(t) for t in tokens if t[0] not in ("NEWLINE", "SEMICOLON", END)]
    scene = Scene(word(token), earlier, word(brackets[-1]) if brackets else None)
    if scene.found.kind == END:
        return _unfinished(scene)
    if scene.found.kind == UNKNOWN and re.match(r"[\"'`]|[rR][\"']-*[(\[{]", scene.rest):
        return _unclosed_quote(scene)
    if scene.found.kind == UNKNOWN and re.match(r"[rR][\"']", scene.rest):
        hint = 'A raw string has brackets inside its quotes, as in r"(C:\\data)".'
        return ParseError("malformed raw string literal", scene.found.span, hint=hint)
    text = scene.found.text
    name = _TOKEN_NAMES.get(scene.found.kind, f"'{_SPELLINGS.get(text, text)}'")
    return ParseError(
        f"unexpected {name}",
        scene.found.span,
        context=_context(scene),
        hint=next(filter(None, (explain(scene) for explain in _EXPLANATIONS)), None),
    )


def _context(scene: Scene) -> str:
    """R quotes the statement's last two lines, as far as the offending token."""
    span = scene.found.span
    start = (scene.earlier or [scene.found])[0].span.start
    lines = span.source.text[start : span.end][-_CONTEXT_WIDTH:].split("\n")[-2:]
    return (' in "' if len(lines) == 1 else ' in:\n"') + "\n".join(lines) + '"'


def _unfinished(scene: Scene) -> ParseError:
    if scene.opener:
        place, hint = scene.opener, _not_closed(scene.opener)
    else:
        place, hint = scene.previous, f"Something must follow '{scene.previous.text}'."
    return ParseError("unexpected end of input", place.span, hint=hint, incomplete=True)


def _not_closed(opener: Word) -> str:
    return (
        f"The '{opener.text}' on line {opener.span.line} is not closed."
        f" Add '{_PARTNER[opener.text]}'."
    )


def _unclosed_quote(scene: Scene) -> ParseError:
    span = scene.found.span
    hint = _runaway_string(scene) or f"The quote on line {span.line} is not closed."
    if scene.rest.rstrip(") ").endswith("\\" + scene.found.text):
        hint += " A backslash hides the quote after it; write paths with forward slashes."
    return ParseError("unexpected INCOMPLETE_STRING", span, hint=hint, incomplete=True)


def _runaway_string(scene: Scene) -> str | None:
    """A forgotten quote pairs up with the next string's, and the error comes lines later."""
    for word in scene.earlier[-3:]:
        if word.kind == "STRING" and "\n" in word.text:
            return f"The string that starts on line {word.span.line} may lack its closing quote."
    return None


def _unquoted_path(scene: Scene) -> str | None:
    path = re.search(
        r"""\(\s*(?:\w+\s*=\s*)?((?:[A-Za-z]:|https?:|~)?[\\/][^,()"']*)""", scene.line
    )
    if path and {scene.previous.text, scene.found.text} & {"/", "\\"}:
        forward = path[1].strip().replace("\\", "/")
        return f'Put the path in quotes, with forward slashes: "{forward}"'
    return None


def _shell_command(scene: Scene) -> str | None:
    if [word.text for word in scene.earlier] in (["rlike"], ["pip"], ["cd"]):
        return "That is a command for the terminal, not for R. Leave the console with q() first."
    return None


def _stray_else(scene: Scene) -> str | None:
    if scene.found.kind == "ELSE" and not scene.earlier:
        return "The 'if' ended with its line. Put 'else' on that line, as in '} else {'."
    return None


def _brackets(scene: Scene) -> str | None:
    found, opener = scene.found, scene.opener
    if found.text not in (")", "]", "}"):
        return None
    if opener is None:
        return f"This '{found.text}' closes nothing. Remove it, or add the bracket that opens it."
    if found.text != _PARTNER[opener.text][0]:
        return _not_closed(opener)
    return f"Something is missing between '{scene.previous.text}' and '{found.text}'."


def _foreign_syntax(scene: Scene) -> str | None:
    """Habits from Excel, Python and mathematics."""
    pair = scene.previous.text + scene.found.text
    advice = {
        "=<": "Write '<=' for 'at most'.",
        "=>": "Write '>=' for 'at least'.",
        "<>": "Write '!=' for 'not equal'.",
        "===": "Write '==' to compare.",
        "+=": "R has no '+='. Write x <- x + 1.",
        "-=": "R has no '-='. Write x <- x - 1.",
        "//": "A comment starts with '#'. For whole-number division, write '%/%'.",
    }
    if pair in advice:
        return advice[pair]
    if scene.found.text == "%":
        return "Write a percentage as a fraction, such as 0.05. For a remainder, write '%%'."
    if scene.found.text in ("and", "or") and not scene.starts_line:
        return f"Write '{'&' if scene.found.text == 'and' else '|'}' for '{scene.found.text}'."
    if scene.found.kind == "IN" and not any(word.kind == "FOR" for word in scene.earlier):
        return "To test membership, write '%in%'."
    if re.match(r"\$\d", scene.rest) or scene.previous.text == "$" and scene.rest[0].isdigit():
        return "Write amounts without '$'. Put backticks round a name that starts with a digit."
    if scene.found.kind == "COMPARE":
        if not scene.earlier:
            return "Leave out the prompt: type only what follows it."
        if scene.previous.kind in _OPERANDS:
            return "Compare two things at a time, as in 1 < x & x < 5."
    return None


def _keywords(scene: Scene) -> str | None:
    found, previous = scene.found, scene.previous
    if found.kind in KEYWORDS and previous.text in ("$", "@"):
        return f"'{found.text}' is a reserved word. Put it in backticks: `{found.text}`"
    if previous.kind in KEYWORDS and found.text in ("<-", "="):
        return f"'{previous.text}' is a reserved word. Choose another name."
    if previous.kind in ("IF", "FOR", "WHILE"):
        return f"'{previous.text}' is followed by round brackets: {previous.text} (...) {{ ... }}"
    if found.text == "=" and scene.opener and previous.kind not in ("SIGN", "COMPARE"):
        owner = scene.earlier[scene.earlier.index(scene.opener) - 1]
        if owner.kind == "FOR":
            return "Write 'in', as in for (i in 1:10)."
        return "To compare, write '=='. Inside brackets, a single '=' only names an argument."
    return None


def _commas(scene: Scene) -> str | None:
    if scene.found.text != ",":
        return None
    if scene.previous.kind == "NUMBER" and re.match(r",\d{3}\b", scene.rest):
        return "Write numbers without commas, as in 1000."
    if scene.previous.text == ")" and scene.opener is None:
        return "A bracket before this comma may close too early."
    if scene.previous.kind in _OPERANDS:
        return "To put several values together, write c(1, 2, 3)."
    return None


def _missing_operator(scene: Scene) -> str | None:
    found, previous, opener = scene.found, scene.previous, scene.opener
    ends_operand = previous.kind in _OPERANDS or previous.text in (")", "]", "}")
    if not ends_operand or found.kind not in (*_OPERANDS, *KEYWORDS):
        return None
    between = f"between '{previous.text}' and '{found.text}'"
    if opener and scene.starts_line and re.match(r"[\w.$]+\s*(<-|\()", scene.rest):
        return f"{_not_closed(opener)} If the command goes on, add a comma {between}."
    if previous.kind == "NUMBER" and previous.span.end == found.span.start:
        return f"A name cannot start with a digit. To multiply, write '*' {between}."
    if _in_formula(scene):
        return f"An operator is missing {between}. The terms of a formula are joined by '+'."
    if opener and opener.text != "{":
        return f"A comma or an operator is missing {between}."
    if previous.kind == found.kind == "NAME":
        return (
            f"An operator is missing {between}. A name with a space needs backticks,"
            " and a comment starts with '#'."
        )
    return f"An operator or a line break is missing {between}."


def _in_formula(scene: Scene) -> bool:
    marks = [word.text for word in scene.earlier if word.text in ("~", ",")]
    return marks[-1:] == ["~"]


def _square_brackets(scene: Scene) -> str | None:
    if scene.found.text == "[" and scene.previous.text in ("", "<-", "=", "(", ","):
        return "Join values with c(), as in c(1, 2). Square brackets only take part of something."
    return None


def _strange_character(scene: Scene) -> str | None:
    if scene.found.kind == "PLACEHOLDER":
        return "A name cannot start with '_'."
    if scene.found.kind != UNKNOWN:
        return None
    from unicodedata import name

    char = scene.found.text
    described = name(char, f"character U+{ord(char):04X}").lower()
    if "quotation" in described:
        return 'This quote is not closed. Put a straight quote (") at each end of the text.'
    return f"R code cannot contain this {described} outside quotes. Delete it, or retype it."


_EXPLANATIONS: tuple[Callable[[Scene], str | None], ...] = (
    _runaway_string,
    _unquoted_path,
    _shell_command,
    _stray_else,
    _brackets,
    _keywords,
    _foreign_syntax,
    _square_brackets,
    _commas,
    _missing_operator,
    _strange_character,
)
