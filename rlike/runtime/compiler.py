"""Compiling R's control flow, operators and subscripts to Python functions.

With `v` for the environment's variables, `n <- n / 2` becomes, in effect:

    if (t0 := v.get('n')) is None: t0 = load(env, symbol)
    t0 = t0 / 2.0 if t0.__class__ is float or ... else apply_binary('/', t0, 2.0, call, env)
    v['n'] = t0

Other calls are left to `call_site`, except that code which may run often takes a built-in's
shortcut directly, for as long as the name means that built-in.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeGuard

from rlike.runtime import control, indexing, operators
from rlike.runtime.assignment import Replacement, outer_scope
from rlike.runtime.builtins import Builtin
from rlike.runtime.closures import Closure, Definition, is_absent
from rlike.runtime.evaluation import call_site, is_dots, runner
from rlike.runtime.in_place import quick_store
from rlike.runtime.lookup import load, load_subscript, nearest
from rlike.runtime.python_source import PythonSource
from rlike.runtime.session import current
from rlike.runtime.signals import Break, Next, Return
from rlike.values import MISSING, NULL, Call, Logical, Promise, RError, Symbol, Value, as_list
from rlike.values.arithmetic import ARITHMETIC, COMPARISONS, CONNECTIVES
from rlike.values.environment import Runner
from rlike.values.language import is_call_to, name_of
from rlike.values.vectors import MAX_INTEGER, unbox

BINARY = frozenset((*ARITHMETIC, *COMPARISONS, *CONNECTIVES))
_PYTHON_SPELLING = {"%%": "%", **{name: name for name in ("+", "-", "*", "/", *COMPARISONS)}}
_QUICK_READERS: dict[tuple[str | None, int], Callable[..., object]] = {
    ("[", 1): indexing.quick_subset,
    ("[", 2): indexing.quick_block,
    ("[[", 1): indexing.quick_element,
}

# Python allows 20 nested blocks and 100 levels of indentation; deeper code is compiled apart.
_MAX_INDENT = 18

_REDEFINABLE = BINARY | {"!", "[", "[[", "$", "switch"}
_REDEFINED: set[str] = set()
"""Operators that some R code has assigned to. From then on they are looked up like any function."""

_NA = Logical.all_na(1)


def compile_expression(call: Call) -> Runner:
    return _Compiler(None).compiled(call) if is_inline(call) else call_site(call)


def compile_body(body: Value, formals: Iterable[str]) -> Runner:
    return _Compiler(formals).compiled(body)


def is_inline(call: Call) -> bool:
    return _form_of(call) is not None


class _Compiler(PythonSource):
    """Each `emit` writes code that leaves a node's value in the temporary `t<slot>`.

    A node is `last` when its value may be the whole result, so that it must set visibility.
    """

    def __init__(self, formals: Iterable[str] | None) -> None:
        super().__init__("def run(env):")
        self.in_function = formals is not None
        self.formals = frozenset(formals or ())
        self.likely_local: set[str | None] = set(self.formals)
        self.in_loop = False

    def compiled(self, node: Value) -> Runner:
        self.line("v = env.vars")
        self.emit(node, 0, last=True)
        self.line("return t0")
        return self.function()

    def set_visible(self, last: bool, visible: bool = True) -> None:
        if last:
            self.line(f"{self.call(current)}.visible = {visible}")

    def emit(self, node: Value, slot: int, last: bool = False) -> None:
        t = f"t{slot}"
        if isinstance(node, Call):
            form = _form_of(node) or _Compiler.ordinary_call
            if self.indent < _MAX_INDENT:
                form(self, node, slot, last)
            else:
                self.line(f"{t} = {self.call(runner(node), 'env')}")
            return
        if _is_variable(node):
            self.variable(node, t)
            self.line(f"if {t}.__class__ is {self.ref(Promise)}: {t} = {t}.force()")
        else:
            self.line(f"{t} = {self.ref(unbox(node))}")
        self.set_visible(last)

    def variable(self, symbol: Symbol, t: str) -> None:
        """Leave the variable's value in `t`, or its promise."""
        further_out = f"{t} = {self.call(load, 'env', self.ref(symbol))}"
        if symbol.name in self.likely_local:
            self.line(f"try: {t} = v[{self.ref(symbol.name)}]")
            self.line(f"except KeyError: {further_out}")
            return
        scopes = ["v", "env.parent.vars"] if self.in_function else ["v"]
        absent = (f"({t} := {scope}.get({self.ref(symbol.name)})) is None" for scope in scopes)
        self.line(f"if {' and '.join(absent)}: {further_out}")

    def operand(self, node: Value, slot: int) -> str:
        """Python text for the node's value: a number's constant, or else its temporary."""
        if _is_number(node):
            return self.ref(unbox(node))
        self.emit(node, slot)
        return f"t{slot}"

    def operands(self, nodes: Sequence[Value], slot: int) -> list[str]:
        return [self.operand(node, here) for here, node in enumerate(nodes, start=slot)]

    def subscripts(self, call: Call, slot: int) -> list[str]:
        texts = []
        for here, node in enumerate(call.args[1:], start=slot):
            if _is_variable(node):
                t, further_out = f"t{here}", self.call(load_subscript, "env", self.ref(node))
                self.line(f"{t} = v.get({self.ref(node.name)})")
                self.line(f"if {t}.__class__ is {self.ref(Promise)}: {t} = {t}.result")
                self.line(f"if {t} is None: {t} = {further_out}")
                texts.append(t)
            else:
                texts.append(self.operand(node, here))
        return texts

    def quick_or_general(self, slot: int, quick: str, general: str, last: bool) -> None:
        self.line(f"t{slot} = r if (r := {quick}) is not None else {general}")
        self.set_visible(last)

    def test(self, call: Call, slot: int) -> str:
        condition, t, site = call.args[0], f"t{slot}", self.ref(call)
        if isinstance(condition, Call) and condition.name in COMPARISONS and is_inline(condition):
            quick, general = self.operation(condition, condition.args[0], slot)
            return f"({quick}{self.call(control.condition_holds, general, site)})"
        self.emit(condition, slot)
        return (
            f"({t} is True or {t} is not False and {self.call(control.condition_holds, t, site)})"
        )

    def ordinary_call(self, call: Call, slot: int, last: bool) -> None:
        in_full = f"t{slot} = {self.call(runner(call), 'env')}"
        found = _shortcut_of(call) if self.in_loop or self.in_function else None
        if found is None:
            self.line(in_full)
            return
        function, shortcut = found
        meant = self.ref(function)
        objections = [f"{self.call(nearest, self.ref(call.name), 'env')} is not {meant}"]
        for arg in call.args[1:]:  # `function(x, size) sample(x, size)` may be given no size
            if _is_variable(arg) and arg.name in self.formals:
                objections.append(self.call(is_absent, f"v.get({self.ref(arg.name)})"))
        self.line(f"if {' or '.join(objections)}: {in_full}")
        with self.block("else:"):
            args = self.operands(call.args, slot)
            general = self.call(operators.call_with, meant, _tuple(args), self.ref(call), "env")
            self.quick_or_general(slot, self.call(shortcut, *args), general, last)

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

    def switch(self, call: Call, slot: int, last: bool) -> None:
        choose = control.Alternatives(call.args[1:], call.names[1:]).chosen
        self.line(f"r = {self.call(choose, self.operand(call.args[0], slot), self.ref(call))}")
        with self.block("if r is None:"):
            self.nothing(slot, last)
        for place, alternative in enumerate(call.args[1:]):
            with self.block(f"elif r == {place}:"):
                self.emit(alternative, slot, last)

    def nothing(self, slot: int, last: bool) -> None:
        self.line(f"t{slot} = {self.ref(NULL)}")
        self.set_visible(last, False)

    def for_loop(self, call: Call, slot: int, last: bool) -> None:
        variable, sequence, body = call.args
        if isinstance(sequence, Call) and sequence.name == ":" and len(sequence.args) == 2:
            ends = self.operands(sequence.args, slot)
            items = self.call(control.loop_range, *ends, self.ref(sequence), "env")
        else:
            items = self.call(control.loop_items, self.operand(sequence, slot), self.ref(call))
        self.likely_local.add(name_of(variable))
        place = f"v[{self.ref(name_of(variable))}]"
        self.line(f"r, {place} = {items}, {self.ref(NULL)}")  # which a loop over nothing leaves
        with self.block(f"for {place} in r:"):
            self.loop_body(body, slot)
        self.nothing(slot, last)

    def while_loop(self, call: Call, slot: int, last: bool) -> None:
        with self.block("while True:"):
            self.loop_body(call.args[-1], slot, tested_by=call if call.name == "while" else None)
        self.nothing(slot, last)

    def loop_body(self, body: Value, slot: int, tested_by: Call | None = None) -> None:
        outer, self.in_loop = self.in_loop, True
        with self.block("try:"):
            if tested_by is not None:
                self.line(f"if not {self.test(tested_by, slot)}: break")
            self.emit(body, slot)
        self.line(f"except {self.ref(Break)}: break")
        self.line(f"except {self.ref(Next)}: pass")
        self.in_loop = outer

    def loop_jump(self, call: Call, slot: int, last: bool) -> None:
        inside, outside = ("break", Break) if call.name == "break" else ("continue", Next)
        self.line(inside if self.in_loop else f"raise {self.ref(outside)}")

    def return_(self, call: Call, slot: int, last: bool) -> None:
        self.emit(call.args[0] if call.args else NULL, slot, last=True)
        jump = f"raise {self.call(Return, 'env', f't{slot}')}"
        self.line(f"return t{slot}" if self.in_function else jump)

    def closure(self, call: Call, slot: int, last: bool) -> None:
        formals = as_list(call.args[0])
        if len(formals) and formals.names is None:
            raise RError('invalid formal argument list for "function"')
        definition = Definition(formals, call.args[1], call.span)
        self.line(f"t{slot} = {self.call(Closure, self.ref(definition), 'env')}")
        self.set_visible(last)

    def assign(self, call: Call, slot: int, last: bool) -> None:
        target, value = call.args
        name, t = name_of(target), f"t{slot}"
        if name is not None and name in _REDEFINABLE and is_call_to(value, "function"):
            _REDEFINED.add(name)
        self.emit(value, slot)
        if name is not None and call.name == "<<-":
            self.line(
                f"{self.call(outer_scope, 'env', self.ref(name))}.vars[{self.ref(name)}] = {t}"
            )
        elif name is not None:
            self.line(f"v[{self.ref(name)}] = {t}")
            self.likely_local.add(name)
        elif not isinstance(target, Call) or not target.args:
            raise RError("invalid (do_set) left-hand side to assignment", span=call.span)
        elif (indices := self.last_subscripts(target, slot + 1)) is not None:
            self.store(call, target, t, indices)
        else:
            self.line(self.call(Replacement(call).run, "env", t))
        self.set_visible(last, False)

    def store(self, call: Call, target: Call, value: str, indices: list[str]) -> None:
        general = self.call(Replacement(call).store, "env", value, _tuple(indices))
        if call.name != "<<-" and target.name != "$" and (name := name_of(target.args[0])):
            self.line(
                f"{self.call(quick_store, 'v', self.ref(name), value, *indices)} or {general}"
            )
        else:
            self.line(general)

    def last_subscripts(self, target: Call, slot: int) -> list[str] | None:
        """What an assignment's target ends in, if that is a name or one or two plain subscripts."""
        if is_call_to(target, "[", "[[") and is_inline(target) and len(target.args) in (2, 3):
            return self.subscripts(target, slot)
        if target.name == "$" and is_inline(target):
            return [self.ref(name_of(target.args[1]))]
        return None

    def short_circuit(self, call: Call, slot: int, last: bool) -> None:
        decisive, site = call.name == "||", self.ref(call)

        def side(position: int, label: str) -> str:
            self.emit(call.args[position], slot + position)
            t = f"t{slot + position}"
            with self.block(f"if {t} is not True and {t} is not False:"):
                self.line(
                    f"{t} = {self.call(control.connective_operand, t, self.ref(label), site)}"
                )
            return t

        x = side(0, "x")
        with self.block(f"if {x} is not {decisive}:"):
            y = side(1, "y")
            self.line(
                f"{x} = {y} if {y} is {decisive} or {x} is {not decisive} else {self.ref(_NA)}"
            )
        self.set_visible(last)

    def unary_operator(self, call: Call, slot: int, last: bool) -> None:
        self.emit(call.args[0], slot)
        x = f"t{slot}"
        quick = f"not {x} if {x}.__class__ is bool else " if call.name == "!" else ""
        general = self.call(operators.apply_unary, self.ref(call.name), x, self.ref(call), "env")
        self.line(f"{x} = {quick}{general}")
        self.set_visible(last)

    def binary_operator(self, call: Call, slot: int, last: bool) -> None:
        # The left spine of `a + b + c + ...` is walked by a loop, for it may be very long.
        chain: list[Call] = []
        leftmost: Value = call
        while isinstance(leftmost, Call) and _form_of(leftmost) is _Compiler.binary_operator:
            chain.append(leftmost)
            leftmost = leftmost.args[0]
        for link in reversed(chain):
            quick, general = self.operation(link, leftmost if link is chain[-1] else None, slot)
            self.line(f"t{slot} = {quick}{general}")
        self.set_visible(last)

    def operation(self, call: Call, left: Value | None, slot: int) -> tuple[str, str]:
        """The quick and the general text of a binary call. Without `left`, that is in the slot."""
        name, x, promise = call.name or "", f"t{slot}", None
        if name in _PYTHON_SPELLING and _is_number(call.args[1]) and _is_variable(left):
            self.variable(left, x)  # in `n - 1`, only an `n` that is no number may be a promise
            promise = self.ref(Promise)
        elif left is not None:
            x = self.operand(left, slot)
        y = self.operand(call.args[1], slot + 1)
        general = self.call(operators.apply_binary, self.ref(name), x, y, self.ref(call), "env")
        if name == "^" and x.startswith("t") and unbox(call.args[1]) == 2:
            return f"{x} * {x} if {x}.__class__ is float else ", general
        return _on_scalars(name, x, y, promise), general

    def index(self, call: Call, slot: int, last: bool) -> None:
        x, indices = self.operand(call.args[0], slot), self.subscripts(call, slot + 1)
        general = self.call(indexing.read, x, _tuple(indices), self.ref(call), "env")
        quick = _QUICK_READERS.get((call.name, len(indices)))
        self.quick_or_general(
            slot, self.call(quick, x, *indices) if quick else "None", general, last
        )

    def member(self, call: Call, slot: int, last: bool) -> None:
        x, name = self.operand(call.args[0], slot), self.ref(name_of(call.args[1]))
        general = self.call(indexing.read_member, x, name, self.ref(call), "env")
        self.quick_or_general(slot, self.call(indexing.quick_member, x, name), general, last)


def _tuple(texts: Iterable[str]) -> str:
    return f"({''.join(f'{text}, ' for text in texts)})"


def _is_variable(node: Value | None) -> TypeGuard[Symbol]:
    return isinstance(node, Symbol) and node is not MISSING


def _is_number(node: Value) -> bool:
    literal = unbox(node)
    return type(literal) is float and math.isfinite(literal)


def _on_scalars(name: str, x: str, y: str, promise: str | None) -> str:
    """The start of a conditional expression that does the operation inline when it safely can.

    With the name of the class `Promise`, it also forces `x`.
    """
    variables = [side for side in (x, y) if side.startswith("t")]
    if name in CONNECTIVES:
        return f"{x} {name} {y} if {x}.__class__ is {y}.__class__ is bool else "
    if name not in _PYTHON_SPELLING:
        return ""
    inline = f"{x} {_PYTHON_SPELLING[name]} {y}"
    forced = f" or {x}.__class__ is {promise} and ({x} := {x}.force()).__class__ in (float, int)"
    or_else = forced if promise else ""
    guards = [f"({t}.__class__ is float or {t}.__class__ is int{or_else})" for t in variables]
    if name in COMPARISONS:
        guards += [f"{t} == {t}" for t in variables]  # NA and NaN compare as NA
    elif name in ("/", "%%"):
        guards.append(y)
    elif len(variables) == 2:  # two integers may overflow
        fits = f"abs({inline}) <= {MAX_INTEGER}"
        guards.append(f"({x}.__class__ is float or {y}.__class__ is float or {fits})")
    return f"{inline} if {' and '.join(guards) or True} else "


def _shortcut_of(call: Call) -> tuple[Builtin, Callable[..., object]] | None:
    """The built-in of the call's name, if it has a shortcut for such arguments, evaluated."""
    if any(arg is MISSING or is_dots(arg) for arg in call.args):
        return None
    function = current().catalogue.method(call.name or "")
    if not isinstance(function, Builtin) or function.is_lazy:
        return None
    shortcut = function.shortcut_for(call.names)
    return None if shortcut is None else (function, shortcut)


_Form = Callable[[_Compiler, Call, int, bool], None]
_ANY = range(2**31)
_FORMS: dict[str | None, tuple[_Form, range | tuple[int, ...]]] = {
    "{": (_Compiler.braces, _ANY),
    "(": (_Compiler.parentheses, (1,)),
    "if": (_Compiler.branch, (2, 3)),
    "switch": (_Compiler.switch, range(2, 50)),
    "for": (_Compiler.for_loop, (3,)),
    "while": (_Compiler.while_loop, (2,)),
    "repeat": (_Compiler.while_loop, (1,)),
    "return": (_Compiler.return_, (0, 1)),
    "function": (_Compiler.closure, (2, 3)),
    "$": (_Compiler.member, (2,)),
    "!": (_Compiler.unary_operator, (1,)),
    **dict.fromkeys(("break", "next"), (_Compiler.loop_jump, (0,))),
    **dict.fromkeys(("<-", "<<-", "="), (_Compiler.assign, (2,))),
    **dict.fromkeys(("&&", "||"), (_Compiler.short_circuit, (2,))),
    **dict.fromkeys(("[", "[["), (_Compiler.index, _ANY[1:])),
    **dict.fromkeys(BINARY, (_Compiler.binary_operator, (2,))),
}


def _form_of(call: Call) -> _Form | None:
    """How to compile the call inline, if it is one of the language's own forms, plainly written."""
    is_sign = call.name in ("+", "-") and len(call.args) == 1
    form, arities = _FORMS.get("!" if is_sign else call.name, (None, ()))
    if len(call.args) not in arities or call.name in _REDEFINED:
        return None
    if call.name == "$" and name_of(call.args[1]) is None:
        return None
    evaluated = call.args[:1] if call.name == "$" else call.args  # x$... is a plain name
    unnamed = call.names[:1] if call.name == "switch" else call.names
    return None if any(unnamed) or any(map(is_dots, evaluated)) else form
