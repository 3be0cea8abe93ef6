"""R's stream of random numbers: after the same `set.seed`, the same draws.

Uniforms are made ahead in blocks. A method whose draws use a varying number of them looks at more
than it needs, and then skips just those it used, so the next draw is R's too.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from functools import cache
from itertools import accumulate

import numpy as np

from rlike.library.stats.probability.inverse_normal import inverse_normal, scalar_inverse_normal
from rlike.runtime import current
from rlike.values import NULL, Array, Integer, Value, warn
from rlike.values.memory import require_memory

SEED_VARIABLE = ".Random.seed"
_REJECTION_CODE, _ROUNDING_CODE = 10403, 403
"""How a saved state begins: R's codes for the generator with each of its samplers."""
_STATE_WORDS = 624
_LOOK_AHEAD = 4096
_BLOCK = 1 << 14
"""Draws made at a time: few enough for the work arrays to stay in the processor's cache."""
_FEW = 48
"""Below this many draws, a Python loop is quicker than setting up arrays."""
_HASHED_FROM = 1e7

_LN2 = math.log(2)
_LN2_MULTIPLES = np.array([0, *accumulate([_LN2] * 40)])
_LN2_SERIES = np.array([*accumulate(_LN2**k / math.factorial(k) for k in range(1, 16)), 1.0])


class RandomStream:
    """R's Mersenne Twister. The session's is `session_stream()`."""

    def __init__(self) -> None:
        self.rounding = False
        """True for `sample.kind = "Rounding"`, the sampler of R before 3.6.0."""
        self._twister = np.random.MT19937(0)
        self.seed(None)

    def seed(self, seed: int | None) -> None:
        """As `set.seed`; None picks a seed at random."""
        start = int.from_bytes(os.urandom(4)) if seed is None else seed % 2**32
        multipliers, increments = _scrambler()
        self._start_at(multipliers * np.uint32(start) + increments, _STATE_WORDS)

    def save(self) -> Integer:
        """The state, laid out as R's `.Random.seed`."""
        used = self._generated - len(self._ahead) + self._position
        self._start_at(*self._origin)  # the twister has run ahead of the draws, so replay them
        self._twister.random_raw(used, output=False)
        state = self._twister.state["state"]
        self._start_at(state["key"], state["pos"])
        code = _ROUNDING_CODE if self.rounding else _REJECTION_CODE
        return Integer(np.append([code, state["pos"]], state["key"].view(np.int32)))

    def restore(self, saved: Value) -> None:
        """Go back to a state that `save` gave."""
        if not (
            isinstance(saved, Integer)
            and len(saved) == 2 + _STATE_WORDS
            and saved.data[0] in (_REJECTION_CODE, _ROUNDING_CODE)
            and 0 <= saved.data[1] <= _STATE_WORDS
            and saved.data[2:].any()
        ):
            warn(f"'{SEED_VARIABLE}' is not a valid state of the generator, so ignored")
            return
        self.rounding = bool(saved.data[0] == _ROUNDING_CODE)
        self._start_at(saved.data[2:].astype(np.uint32), int(saved.data[1]))

    def _start_at(self, key: Array, position: int) -> None:
        state = {"key": key, "pos": position}
        self._twister.state = {"bit_generator": "MT19937", "state": state}  # type: ignore[typeddict-item]
        self._origin = key, position
        self._generated = 0
        self._ahead: Array = np.empty(0)
        self._normals_ahead: Array | None = None
        self._position = 0

    def peek(self, n: int) -> Array:
        """The next `n` uniforms, without using them up."""
        shortfall = self._position + n - len(self._ahead)
        if shortfall > 0:
            fresh = self._twister.random_raw(max(shortfall, _LOOK_AHEAD)).view(np.int64) * 2.0**-32
            self._generated += len(fresh)
            fresh[fresh == 0] = 0.5 / (2**32 - 1)
            self._ahead = np.concatenate([self._ahead[self._position :], fresh])
            self._position, self._normals_ahead = 0, None
        return self._ahead[self._position : self._position + n]

    def skip(self, n: int) -> None:
        """Use up `n` of the uniforms that `peek` has shown."""
        self._position += n

    def one_uniform(self) -> float:
        if self._position == len(self._ahead):
            self.peek(1)
        self._position += 1
        u: float = self._ahead.item(self._position - 1)
        return u

    def one_normal(self) -> float:
        coarse = int(2**27 * self.one_uniform())
        return scalar_inverse_normal()((coarse + self.one_uniform()) / 2**27)

    def one_exponential(self) -> float:
        """Algorithm SA of Ahrens and Dieter (1972)."""
        whole, u = 0.0, 2 * self.one_uniform()
        while u <= 1:
            whole, u = whole + _LN2, 2 * u
        if u - 1 <= _LN2:
            return whole + (u - 1)
        count = int(_LN2_SERIES.searchsorted(u - 1)) + 1
        return whole + min(self.one_uniform() for _ in range(count)) * _LN2

    def one_index(self, n: int) -> int:
        """A position below `n`, counted from 0."""
        if self.rounding:
            return int(n * self.one_uniform())
        bits = (n - 1).bit_length()
        while True:
            number = 0
            for _ in range(bits // 16 + 1):
                number = number << 16 | int(self.one_uniform() * 65536)
            number &= (1 << bits) - 1
            if number < n:
                return number

    def uniform(self, n: int) -> Array:
        """As `runif(n)`."""
        return in_blocks(n, self._uniforms, float)

    def normal(self, n: int) -> Array:
        """As `rnorm(n)`."""
        if n == 1:
            return np.array([self.one_normal()])
        if n > _LOOK_AHEAD // 8:
            return in_blocks(n, self._normals, float)
        self.peek(2 * n)
        if self._normals_ahead is None:
            # One from each position, so that a loop of small samples is quick.
            self._normals_ahead = _normals_of(self._ahead[:-1], self._ahead[1:])
        self.skip(2 * n)
        return self._normals_ahead[self._position - 2 * n : self._position : 2].copy()

    def exponential(self, n: int) -> Array:
        """As `rexp(n)`."""
        if n < _FEW:
            return np.array([self.one_exponential() for _ in range(n)], float)
        return in_blocks(n, self._exponentials, float)

    def sample(self, n: int, size: int, replace: bool = False) -> Array:
        """As `sample.int(n, size, replace) - 1`."""
        if replace and size >= _FEW:
            return in_blocks(size, lambda wanted: self._indices(n, wanted), np.int64)
        if replace or size < 2:
            return np.array([self.one_index(n) for _ in range(size)], np.int64)
        if n > _HASHED_FROM and size <= n / 2:
            return self._distinct_indices(n, size)
        if size < 4 * _FEW:
            return self._deal(n, size)
        picks = np.empty(size, np.int64)
        done = 0
        while done < size:
            more = self._shrinking_indices(n - done, min(size - done, _BLOCK))
            picks[done : done + len(more)] = more
            done += len(more)
        return _dealt(n, picks)

    def generator(self) -> np.random.Generator:
        """A numpy generator seeded from this stream, for draws that need only be repeatable."""
        return np.random.default_rng((self._uniforms(2) * 2**32).astype(np.uint32))

    def _uniforms(self, n: int) -> Array:
        drawn = self.peek(n)
        self.skip(n)
        return drawn

    def _normals(self, n: int) -> Array:
        pairs = self._uniforms(2 * n)
        return _normals_of(pairs[::2], pairs[1::2])

    def _exponentials(self, wanted: int) -> Array:
        """`one_exponential` on arrays: work out the length of a draw that began at each uniform."""
        reach = 2 * wanted + 32
        u = self.peek(reach + len(_LN2_SERIES) + 1)
        exponent = np.frexp(u[:reach] * (1 - 2.0**-40))[1]  # a power of two counts as just below
        fraction = np.ldexp(u[:reach], 1 - exponent) - 1
        slow = np.flatnonzero(fraction > _LN2)
        lengths = np.ones(reach, np.int64)
        lengths[slow] = _LN2_SERIES.searchsorted(fraction[slow]) + 2
        starts = draw_starts(lengths)[:wanted]
        lengths, fraction = lengths[starts], fraction[starts]
        self.skip(int(starts[-1] + lengths[-1]))
        slow = np.flatnonzero(lengths > 1)
        first, counts = starts[slow], lengths[slow] - 1
        least = u[first + 1]
        for offset in range(2, counts.max(initial=0) + 1):
            np.minimum(least, u[first + np.minimum(offset, counts)], out=least)
        fraction[slow] = least * _LN2
        return np.asarray(np.add(_LN2_MULTIPLES[-exponent[starts]], fraction))

    def _candidates(self, n: int, count: int) -> tuple[Array, int]:
        """The next numbers that rejection sampling would try, and the uniforms that each takes."""
        width = index_width(n)
        u = self.peek(count * width)
        return candidate_indices([u[i::width] for i in range(width)], n), width

    def _indices(self, n: int, wanted: int) -> Array:
        if self.rounding:
            return (n * self._uniforms(wanted)).astype(np.int64)
        candidates, width = self._candidates(n, 2 * wanted + 16)
        return self._accept(candidates, candidates < n, wanted, width)

    def _shrinking_indices(self, n: int, wanted: int) -> Array:
        """Up to `wanted` positions: the first below `n`, the next below `n - 1`, and so on."""
        if self.rounding:
            return (np.arange(n, n - wanted, -1) * self._uniforms(wanted)).astype(np.int64)
        if n <= 4 * _FEW:
            return np.array(self._few_shrinking_indices(n, wanted), np.int64)
        of_equal_bits = n - (1 << (n - 1).bit_length() - 1)
        wanted = min(wanted, of_equal_bits)
        candidates, width = self._candidates(n, 2 * wanted + 16)
        # Whether a candidate fits depends on how many before it did, so iterate to the fixed point.
        fits = candidates < n - wanted
        doubtful = np.flatnonzero(~fits & (candidates < n))
        room = n - np.cumsum(fits)[doubtful] - candidates[doubtful]
        guess = np.zeros(len(doubtful), bool)
        while not np.array_equal(guess, better := np.cumsum(guess) - guess < room):
            guess = better
        fits[doubtful] = guess
        return self._accept(candidates, fits, wanted, width)

    def _few_shrinking_indices(self, n: int, wanted: int) -> list[int]:
        if self.rounding or wanted < 8 or index_width(n) > 1:
            return [self.one_index(n - i) for i in range(wanted)]
        picks: list[int] = []
        while len(picks) < wanted:
            for word in (self._uniforms(wanted - len(picks)) * 65536).astype(int).tolist():
                if (pick := word & (1 << (n - 1).bit_length()) - 1) < n:
                    picks.append(pick)
                    n -= 1
        return picks

    def _accept(self, candidates: Array, fits: Array, wanted: int, width: int) -> Array:
        taken = np.flatnonzero(fits)[:wanted]
        self.skip(width * (int(taken[-1]) + 1 if len(taken) == wanted else len(candidates)))
        return candidates[taken]

    def _distinct_indices(self, n: int, size: int) -> Array:
        """From a huge population, R draws with replacement and discards the repeats."""
        drawn = np.empty(0, np.int64)
        while len(drawn) < size:
            drawn = np.concatenate([drawn, self.sample(n, size - len(drawn), replace=True)])
            drawn = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
        return drawn

    def _deal(self, n: int, size: int) -> Array:
        """Take a card from the pack, and fill its place with the last one."""
        moved: dict[int, int] = {}
        hand = []
        for turn, pick in enumerate(self._few_shrinking_indices(n, size)):
            last = n - 1 - turn
            hand.append(moved.get(pick, pick))
            moved[pick] = moved.get(last, last)
        return np.array(hand, np.int64)


def _normals_of(coarse: Array, fine: Array) -> Array:
    """A normal takes two uniforms, since 32 bits would be too few in the tails."""
    return inverse_normal((np.floor(coarse * 2**27) + fine) / 2**27)


def in_blocks(n: int, draw: Callable[[int], Array], dtype: type) -> Array:
    """Collect `n` draws from a function that gives at most as many as it is asked for."""
    require_memory(n)
    drawn: Array = np.empty(n, dtype)
    done = 0
    while done < n:
        block = draw(min(n - done, _BLOCK))
        drawn[done : done + len(block)] = block
        done += len(block)
    return drawn


def index_width(n: int) -> int:
    """The uniforms that one try at a position below `n` takes, at 16 bits from each."""
    return (n - 1).bit_length() // 16 + 1


def candidate_indices(uniforms: list[Array], n: int) -> Array:
    numbers = (uniforms[0] * 65536).astype(np.int64)
    for u in uniforms[1:]:
        numbers = numbers << 16 | (u * 65536).astype(np.int64)
    return numbers & (1 << (n - 1).bit_length()) - 1


def draw_starts(lengths: Array) -> Array:
    """Where successive draws begin, if one that begins at `i` takes `lengths[i]` uniforms."""
    end = len(lengths)
    leaps = [np.minimum(np.append(np.arange(end) + lengths, end), end)]
    for _ in range(5):  # Python then visits one draw in 32
        leaps.append(leaps[-1].take(leaps[-1]))
    longest, position, visited = leaps.pop(), 0, []
    while position < end:
        visited.append(position)
        position = longest.item(position)
    starts = np.array(visited)
    for leap in reversed(leaps):
        starts = np.column_stack([starts, leap[starts]]).ravel()
    return starts[starts < end]


def _dealt(n: int, picks: Array) -> Array:
    """What `_deal` gives for these picks. Turn `i` moves the card at `n - 1 - i` to `picks[i]`."""
    size = len(picks)
    turns = np.arange(size)
    shift = size.bit_length()
    keys = np.sort(picks << shift | turns)
    places, by_place = keys >> shift, keys & (1 << shift) - 1
    repeated = places[1:] == places[:-1]
    # Follow each moved card back to the turn at which it first moved.
    final = np.flatnonzero(np.append(~repeated, True) & (places >= n - size))
    origin = turns
    origin[n - 1 - places[final]] = by_place[final]
    unsettled = np.flatnonzero(origin[origin] != origin)
    while len(unsettled):
        earlier = origin[unsettled] = origin[origin[unsettled]]
        unsettled = unsettled[origin[earlier] != earlier]
    again = np.flatnonzero(repeated)
    picks[by_place[again + 1]] = n - 1 - origin[by_place[again]]
    return picks


@cache
def _scrambler() -> tuple[Array, Array]:
    """The state is steps 52 onward of `x -> 69069 x + 1`, each of which is linear in the seed."""
    powers = np.cumprod(np.full(51 + _STATE_WORDS, 69069), dtype=np.uint32)
    return powers[51:], np.cumsum(powers, dtype=np.uint32)[50:-1] + np.uint32(1)


def session_stream() -> RandomStream:
    """The stream that `set.seed` sets, or that an assignment to `.Random.seed` has put back."""
    session = current()
    stream = session.state(RandomStream)
    session.base.vars.pop(SEED_VARIABLE, None)  # the next draw makes it out of date
    if SEED_VARIABLE in session.globals.vars:
        saved = session.globals.get(SEED_VARIABLE)
        del session.globals.vars[SEED_VARIABLE]
        stream.restore(saved or NULL)
    return stream
