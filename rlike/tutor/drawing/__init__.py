"""From a template and a seed to a question. Runs in the worker.

`scripts` prepares its R and `scope` evaluates it. `keys` computes the answer, once exactly and once
from the `shown_figures`.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase
from zlib import crc32

from rlike.tutor.banks.templates import BankError, OptionTemplate, Template
from rlike.tutor.drawing.keys import solve
from rlike.tutor.drawing.scope import Redraw, Scope
from rlike.tutor.drawing.scripts import is_portable, missing_libraries, refuse_draws
from rlike.tutor.questions import Misconception, Option, Question
from rlike.tutor.sandbox.workspace import Workspace, blaming
from rlike.tutor.wording import places

MAX_DRAWS = 200


def draw(template: Template, seed: int) -> Question:
    """The first draw that makes a clear question. The same seed always gives the same one."""
    reasons: Counter[str] = Counter()
    for attempt in range(MAX_DRAWS if template.live else 1):
        # With the id mixed in, questions that share a setup do not all show one model.
        r_seed = crc32(f"{template.id} {seed} {attempt}".encode()) % 1_000_000
        try:
            return _draw_once(template, seed, r_seed)
        except Redraw as reason:
            reasons[str(reason)] += 1
    raise BankError(f"no draw makes a clear question: {reasons.most_common(1)[0][0]}.")


def _draw_once(template: Template, seed: int, r_seed: int) -> Question:
    workspace = Workspace(template=template)
    setup, portable = _script(template, r_seed, workspace)
    scope = Scope(workspace)
    with blaming("'setup'"):
        workspace.run(setup)
    with blaming("'working'"):
        workspace.run(template.setup.working, scope.env)
    for condition in template.setup.require:
        if not scope.holds(condition):
            raise Redraw(f"`{condition}` is not true")
    options = _options(template, scope, random.Random(r_seed))
    with blaming("'show'"):
        output, plots = workspace.show(scope.fill(template.show))
    question = Question(
        template=template,
        seed=seed,
        setup=setup,
        portable=portable,
        output=output,
        plots=plots,
        prompt=_prompt(template, scope),
        options=options,
        answer=", ".join(option.letter for option in options if option.correct),
        key=None,
        misconceptions=tuple(_wrong_options(options)),
        hint=scope.fill(template.hint),
        solution=scope.fill(template.solution),
    )
    return solve(question, scope)


def _script(template: Template, r_seed: int, workspace: Workspace) -> tuple[str, bool]:
    """The setup as R would need it, and whether R would then give the same answer."""
    if not template.live:
        return "", False
    setup, catalogue = template.setup, workspace.r.session.catalogue
    pieces = [setup.working, *(o.correct for o in template.options if isinstance(o.correct, str))]
    working = "\n".join(pieces if template.type == "code" else [*pieces, template.key])
    with blaming("reading its R"), workspace.r.active():
        refuse_draws(working)
        code = f"{setup.code}\n{working}"
        libraries = [f"library({name})" for name in missing_libraries(code, catalogue)]
        portable = not (template.objects or template.tables) and is_portable(code, catalogue)
    script = "\n".join([*libraries, f"set.seed({r_seed})", setup.code])
    return script, portable if template.portable is None else template.portable


def _prompt(template: Template, scope: Scope) -> str:
    prompt = scope.fill(template.prompt)
    if template.type == "multi":
        instruction = "Choose all that apply."
    elif template.type != "numeric":
        return prompt
    elif template.unit == "percent":
        instruction = f"Give a percentage, rounded to {places(template.decimals)}."
    else:
        instruction = f"Round to {places(template.decimals)}."
    ends_in_block = prompt.rpartition("\n")[2].startswith((" ", "- "))
    return prompt + ("\n\n" if ends_in_block else " ") + instruction


def _options(template: Template, scope: Scope, shuffler: random.Random) -> tuple[Option, ...]:
    if not template.options:
        return ()
    options = [option for written in template.options for option in _expand(written, scope)]
    right = sum(option.correct for option in options)
    if len({option.text for option in options}) < len(options):
        raise Redraw("two options read the same")
    if not 0 < right < len(options) or (template.type == "choice" and right > 1):
        raise Redraw(f"{right} of the {len(options)} options are correct")
    if len(options) > len(ascii_lowercase):
        raise BankError("it has more options than there are letters.")
    if template.shuffle:
        options.sort(key=lambda _: shuffler.random())  # unlike shuffle(), fixed across Pythons
    return tuple(o._replace(letter=a) for o, a in zip(options, ascii_lowercase, strict=False))


def _expand(written: OptionTemplate, outer: Scope) -> Iterator[Option]:
    for scope in outer.each(written.each) if written.each else [outer]:
        if scope.holds(written.when):
            right = written.correct
            right = right if isinstance(right, bool) else scope.holds(right)
            slip = None if right else written.misconception
            yield Option("", scope.fill(written.text), right, scope.fill(written.why), slip)


def _wrong_options(options: tuple[Option, ...]) -> Iterator[Misconception]:
    for option in options:
        if option.misconception:
            yield Misconception(option.misconception, option.letter, option.why)
