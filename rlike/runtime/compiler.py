"""Compiling R's control flow and operators to Python functions.

`n <- n / 2` becomes:

    if (t0 := v.get('n')) is None: t0 = load(env, k0)
    t0 = t0 / (2.0) if (t0.__class__ is float or ...) else apply_binary('/', t0, (2.0), k1, env)
    v['n'] = t0

Any other call is left to `call_site`. The generated text holds no user text but through `repr`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FunctionType

from rlike.runtime import operators
from rlike.runtime.assignment import Replacement, outer_scope
from rlike.runtime.closures import Closure, Definition
from rlike.runtime.evaluation import call_site, is_dots, runner
from rlike.runtime.lookup import load, load_subscript
from rlike.runtime.session import current
from rlike.runtime.signals import Break, Next, Return
from rlike.values import MISSING, NULL, Call, Logical, Promise, RError, Symbol, Value, as_list
from rlike.values.arithmetic import ARITHMETIC, COMPARISONS, CONNECTIVES
from rlike.values.environment import Runner
from rlike.values.language import is_call_to, name_of
from rlike.values.vectors import unbox

BINARY = frozenset((*ARITHMETIC, *COMPARISONS, *CONNECTIVES))
_PYTHON_SPELLING = {"%%": "%", **{name: name for name in ("+", "-", "*", "/", *COMPARISONS)}}

# Python allows 20 nested blocks and 100 levels of indentation; deeper code is compiled apart.
_MAX_INDENT = 18

_REDEFINABLE = BINARY | {"!", "[", "[[", "$"}
_REDEFINED: set[str] = set()
"""Operators that some R code has assigned to. From then on they are looked up like any function."""

_NAMESPACE: dict[str, object] = {
    **vars(operators),
    **{
        item.__name__: item
        for item in (
            float,
            int,
            KeyError,
            Promise,
            Closure,
            Break,
            Next,
            Return,
            load,
            load_subscript,
            outer_scope,
        )
    },
    "current": current,
    "NULL": NULL,
    "NA": Logical.all_na(1),
}


def compile_expression(call: Call) -> Runner:
    return _Compiler(None).function(call) if _form_of(call) else call_site(call)


def compile_body(body: Value, formals: Iterable[str]) -> Runner:
    return _Compiler(formals).function(body)


@lru_cache(maxsize=1024)
def _code_for(source: str) -> CodeType:
    module = compile(source, "<rlike>", "exec")
    return next(item for item in module.co_consts if isinstance(item, CodeType))


class _Compiler:
    """Each `emit` writes code that leaves a node's value in the temporary `t<slot>`.

    A node is `last` when its value may be the whole result, so that it must set visibility.
    """

    def __init__(self, formals: Iterable[str] | None) -> None:
        self.in_function = formals is not None
        self.likely_local: set[str | None] = set(formals or ())
        self.in_loop = False
        self.lines = ["def run(env):", " v = env.vars"]
        self.indent = 1
        self.constants: dict[str, object] = {}

    def function(self, node: Value) -> Runner:
        self.emit(node, 0, last=True)
        self.line("return t0")
        code = _code_for("\n".join(self.lines)).replace()  # a copy gets its own inline caches
        return FunctionType(code, {**self.constants, "__builtins__": _NAMESPACE})

    def line(self, text: str) -> None:
        self.lines.append(" " * self.indent + text)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(header)
        self.indent += 1
        yield
        self.indent -= 1

    def constant(self, item: object) -> str:
        name = f"k{len(self.constants)}"
        self.constants[name] = item
        return name

    def set_visible(self, last: bool, visible: bool = True) -> None:
        if last:
            self.line(f"current().visible = {visible}")

    def emit(self, node: Value, slot: int, last: bool = False) -> None:
        if isinstance(node, Call):
            form = _form_of(node)
            if form is None or self.indent >= _MAX_INDENT:
                self.line(f"t{slot} = {self.constant(runner(node))}(env)")
            else:
                form(self, node, slot, last)
            return
        if isinstance(node, Symbol) and node is not MISSING:
            self.variable(node, f"t{slot}")
            self.line(f"if t{slot}.__class__ is Promise: t{slot} = t{slot}.force()")
        else:
            self.line(f"t{slot} = {self.constant(unbox(node))}")
        self.set_visible(last)

    def variable(self, symbol: Symbol, t: str) -> None:
        """Leave the variable's value in `t`, or its promise."""
        further_out = f"{t} = load(env, {self.constant(symbol)})"
        if symbol.name in self.likely_local:
            self.line(f"try: {t} = v[{symbol.name!r}]")
            self.line(f"except KeyError: {further_out}")
        else:
            self.line(f"if ({t} := v.get({symbol.name!r})) is None: {further_out}")

    def operand(self, node: Value, slot: int) -> str:
        """Python text for the node's value: a number as itself, or else its temporary."""
        if _is_number(node):
            return f"({unbox(node)!r})"
        self.emit(node, slot)
        return f"t{slot}"

    def subscripts(self, call: Call, slot: int) -> list[str]:
        texts = []
        for here, node in enumerate(call.args[1:], start=slot):
            if isinstance(node, Symbol) and node is not MISSING:
                self.line(f"t{here} = v.get({node.name!r})")
                pending = f"t{here} is None or t{here}.__class__ is Promise"
                self.line(f"if {pending}: t{here} = load_subscript(env, {self.constant(node)})")
                texts.append(f"t{here}")
            else:
                texts.append(self.operand(node, here))
        return texts

    def test(self, call: Call, slot: int) -> str:
        condition, t, site = call.args[0], f"t{slot}", self.constant(call)
        if isinstance(condition, Call) and condition.name in COMPARISONS and _form_of(condition):
            quick, general = self.operation(condition, condition.args[0], slot)
            return f"({quick}condition_holds({general}, {site}))"
        self.emit(condition, slot)
        return f"({t} is True or {t} is not False and condition_holds({t}, {site}))"

    def braces(self, call: Call, slot: int, last: bool) -> None:
        for statement in call.args[:-1]:
            self.emit(statement, slot)
        self.emit(call.args[-1] if call.args else NULL, slot, last)

    def parentheses(self, call: Call, slot: int, last: bool) -> None:
        self.emit(call.args[0], slot)
        self.set_visible(last)

    def branch(self, call: Call, slot: int, last: bool) -> None:
        with self.block(f"if {self.test(call, slot)}:"):
            self.emit(call.args[1], slot, last)
        with self.block("else:"):
            if len(call.args) == 3:
                self.emit(call.args[2], slot, last)
            else:
                self.nothing(slot, last)

    def nothing(self, slot: int, last: bool) -> None:
        self.line(f"t{slot} = NULL")
        self.set_visible(last, False)

    def for_loop(self, call: Call, slot: int, last: bool) -> None:
        variable, sequence, body = call.args
        if isinstance(sequence, Call) and sequence.name == ":" and len(sequence.args) == 2:
            ends = ", ".join(self.operand(end, slot + k) for k, end in enumerate(sequence.args))
            items = f"loop_range({ends}, {self.constant(sequence)}, env)"
        else:
            items = f"loop_items({self.operand(sequence, slot)}, {self.constant(call)})"
        self.likely_local.add(name_of(variable))
        with self.block(f"for v[{name_of(variable)!r}] in {items}:"):
            self.loop_body(body, slot)
        self.nothing(slot, last)

    def while_loop(self, call: Call, slot: int, last: bool) -> None:
        with self.block("while True:"):
            if call.name == "while":
                self.line(f"if not {self.test(call, slot)}: break")
            self.loop_body(call.args[-1], slot)
        self.nothing(slot, last)

    def loop_body(self, body: Value, slot: int) -> None:
        outer, self.in_loop = self.in_loop, True
        with self.block("try:"):
            self.emit(body, slot)
        self.line("except Break: break")
        self.line("except Next: pass")
        self.in_loop = outer

    def loop_jump(self, call: Call, slot: int, last: bool) -> None:
        inside, outside = ("break", "Break") if call.name == "break" else ("continue", "Next")
        self.line(inside if self.in_loop else f"raise {outside}")

    def return_(self, call: Call, slot: int, last: bool) -> None:
        self.emit(call.args[0] if call.args else NULL, slot, last=True)
        self.line(f"return t{slot}" if self.in_function else f"raise Return(env, t{slot})")

    def closure(self, call: Call, slot: int, last: bool) -> None:
        formals = as_list(call.args[0])
        if len(formals) and formals.names is None:
            raise RError('invalid formal argument list for "function"')
        definition = Definition(formals, call.args[1], call.span)
        self.line(f"t{slot} = Closure({self.constant(definition)}, env)")
        self.set_visible(last)

    def assign(self, call: Call, slot: int, last: bool) -> None:
        target, value = call.args
        name = name_of(target)
        if name is not None and name in _REDEFINABLE and is_call_to(value, "function"):
            _REDEFINED.add(name)
        self.emit(value, slot)
        if name is not None:
            scope = f"outer_scope(env, {name!r}).vars" if call.name == "<<-" else "v"
            self.line(f"{scope}[{name!r}] = t{slot}")
            self.likely_local.add(name if scope == "v" else None)
        elif not isinstance(target, Call) or not target.args:
            raise RError("invalid (do_set) left-hand side to assignment", span=call.span)
        elif is_call_to(target, "[", "[[") and _form_of(target) and len(target.args) in (2, 3):
            indices = ", ".join(self.subscripts(target, slot + 1))
            self.line(f"{self.constant(Replacement(call))}.store(env, t{slot}, ({indices},))")
        elif target.name == "$" and _form_of(target) and (member := name_of(target.args[1])):
            self.line(f"{self.constant(Replacement(call))}.store(env, t{slot}, ({member!r},))")
        else:
            self.line(f"{self.constant(Replacement(call))}.run(env, t{slot})")
        self.set_visible(last, False)

    def short_circuit(self, call: Call, slot: int, last: bool) -> None:
        decisive, site = call.name == "||", self.constant(call)

        def side(position: int, label: str) -> str:
            self.emit(call.args[position], slot + position)
            t = f"t{slot + position}"
            with self.block(f"if {t} is not True and {t} is not False:"):
                self.line(f"{t} = connective_operand({t}, {label!r}, {site})")
            return t

        x = side(0, "x")
        with self.block(f"if {x} is not {decisive}:"):
            y = side(1, "y")
            self.line(f"{x} = {y} if {y} is {decisive} or {x} is {not decisive} else NA")
        self.set_visible(last)

    def operator(self, call: Call, slot: int, last: bool) -> None:
        # The left spine of `a + b + c + ...` is walked by a loop, for it may be very long.
        chain: list[Call] = []
        leftmost: Value = call
        while (
            isinstance(leftmost, Call)
            and len(leftmost.args) == 2
            and _form_of(leftmost) is _Compiler.operator
        ):
            chain.append(leftmost)
            leftmost = leftmost.args[0]
        if not chain:
            x = self.operand(call.args[0], slot)
            self.line(f"t{slot} = apply_unary({call.name!r}, {x}, {self.constant(call)}, env)")
        for link in reversed(chain):
            quick, general = self.operation(link, leftmost if link is chain[-1] else None, slot)
            self.line(f"t{slot} = {quick}{general}")
        self.set_visible(last)

    def operation(self, call: Call, left: Value | None, slot: int) -> tuple[str, str]:
        """The quick and the general text of a binary call. Without `left`, that is in the slot."""
        name, x = call.name or "", f"t{slot}"
        # In `n - 1`, only an `n` that fails the guard need be tested for being a promise.
        unforced = name in _PYTHON_SPELLING and _is_number(call.args[1]) and left is not MISSING
        if unforced and isinstance(left, Symbol):
            self.variable(left, x)
        elif left is not None:
            x, unforced = self.operand(left, slot), False
        y = self.operand(call.args[1], slot + 1)
        general = f"apply_binary({name!r}, {x}, {y}, {self.constant(call)}, env)"
        return _on_numbers(name, x, y, unforced), general

    def index(self, call: Call, slot: int, last: bool) -> None:
        x, indices = self.operand(call.args[0], slot), self.subscripts(call, slot + 1)
        listed = "".join(f"{index}, " for index in indices)
        reader = {1: "read_one", 2: "read_two"}.get(len(indices))
        start = f"{reader}({x}, {listed}" if reader else f"read_many({x}, ({listed}), "
        self.line(f"t{slot} = {start}{self.constant(call)}, env)")
        self.set_visible(last)

    def member(self, call: Call, slot: int, last: bool) -> None:
        x, name = self.operand(call.args[0], slot), name_of(call.args[1])
        self.line(f"t{slot} = read_member({x}, {name!r}, {self.constant(call)}, env)")
        self.set_visible(last)


def _is_number(node: Value) -> bool:
    literal = unbox(node)
    return type(literal) is float and math.isfinite(literal)


def _on_numbers(name: str, x: str, y: str, unforced: bool) -> str:
    """The start of a conditional expression that does the operation inline when it safely can."""
    variables = [side for side in (x, y) if side.startswith("t")]
    if name == "^" and y == "(2.0)" and variables:
        return f"{x} * {x} if {x}.__class__ is float else "
    if name not in _PYTHON_SPELLING:
        return ""
    forced = f" or {x}.__class__ is Promise and ({x} := {x}.force()).__class__ in POSITIONS"
    or_else = forced if unforced else ""
    guards = [f"({t}.__class__ is float or {t}.__class__ is int{or_else})" for t in variables]
    if name in COMPARISONS:
        guards += [f"{t} == {t}" for t in variables]  # NA and NaN compare as NA
    elif name != "/" and len(variables) == 2:  # two integers may overflow
        guards.append(f"({x}.__class__ is float or {y}.__class__ is float)")
    if name in ("/", "%%"):
        guards.append(y)
    return f"{x} {_PYTHON_SPELLING[name]} {y} if {' and '.join(guards) or True} else "


_Form = Callable[[_Compiler, Call, int, bool], None]
_ANY = range(2**31)
_FORMS: dict[str | None, tuple[_Form, range | tuple[int, ...]]] = {
    "{": (_Compiler.braces, _ANY),
    "(": (_Compiler.parentheses, (1,)),
    "if": (_Compiler.branch, (2, 3)),
    "for": (_Compiler.for_loop, (3,)),
    "while": (_Compiler.while_loop, (2,)),
    "repeat": (_Compiler.while_loop, (1,)),
    "return": (_Compiler.return_, (0, 1)),
    "function": (_Compiler.closure, (2, 3)),
    "$": (_Compiler.member, (2,)),
    **dict.fromkeys(("break", "next"), (_Compiler.loop_jump, (0,))),
    **dict.fromkeys(("<-", "<<-", "="), (_Compiler.assign, (2,))),
    **dict.fromkeys(("&&", "||"), (_Compiler.short_circuit, (2,))),
    **dict.fromkeys(("[", "[["), (_Compiler.index, _ANY[1:])),
    **dict.fromkeys(BINARY, (_Compiler.operator, (2,))),
    **dict.fromkeys(("+", "-"), (_Compiler.operator, (1, 2))),
    "!": (_Compiler.operator, (1,)),
}


def _form_of(call: Call) -> _Form | None:
    """How to compile the call inline, if it is one of the language's own forms, plainly written."""
    form, arities = _FORMS.get(call.name, (None, ()))
    if len(call.args) not in arities or call.name in _REDEFINED:
        return None
    evaluated = call.args[:1] if call.name == "$" else call.args  # x$... is a plain name
    return None if any(call.names) or any(map(is_dots, evaluated)) else form


def is_inline(call: Call) -> bool:
    return _form_of(call) is not None
