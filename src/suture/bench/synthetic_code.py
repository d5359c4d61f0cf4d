"""Seeded Python files of an exact length. Changing anything here changes the frozen corpus."""

import math
import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

LINES_PER_FUNCTION = 26
"""With the two blank lines after it, so that 10,000 lines hold about the article's 400."""
TARGET_PARAMETERS = (("records", "list"), ("limit", "int"), ("strict", "bool"))

_VERBS = (
    "adjust audit balance bundle check clamp collect combine compare compute count decode divide "
    "encode estimate expand filter flatten gather grade group index inspect join label match "
    "measure merge order pack prune rank reduce sample scale score select shift split weigh"
)
_NOUNS = (
    "accounts alerts batches bids blocks budgets charges claims counters credits deposits events "
    "fares fees frames grades invoices jobs loans margins metrics offsets orders packets parcels "
    "payments points prices quotas rates readings refunds routes samples scores shares signals "
    "tickets votes weights"
)
_QUALIFIERS = ("", "_daily", "_weekly")
_SEQUENCES = ("items", "values", "entries", "rows", "amounts")
_NUMBERS = ("limit", "threshold", "factor", "offset", "step")
_FLAGS = ("strict", "signed", "exact")
_RETURNS = {
    "int": "return total + count",
    "bool": "return total > count",
    "list": "return kept",
    "dict": 'return {"total": total, "count": count, "kept": kept}',
}
_OPENING = ("total = 0", "count = 0", "kept = []")
_BLOCKS = (
    "total += {number} * {a}",
    "count += len({sequence}) % {a}",
    "total = min(total, {b})",
    "kept = kept[:{a}]",
    "if total > {b}:\n    total -= {number}",
    "if not kept:\n    kept = [{a}, {b}]",
    "while count > {b}:\n    count //= {a}",
    "for item in {sequence}:\n    total += item % {a}",
    "for item in {sequence}:\n    if item > {number}:\n        kept.append(item - {a})",
    "for item in kept:\n    count += 1\n    total += abs(item)",
    "if {flag}:\n    total *= {a}\nelse:\n    count += {a}",
    "for item in {sequence}[:{a}]:\n    if item < {b}:\n        continue\n    count += 1",
    "for item in {sequence}:\n    if item % {a} == 0:\n        kept.append(item)\n"
    "    elif {flag}:\n        total -= item",
)


class _Dice:
    """Built on `random()` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]


def target_name(size: int) -> str:
    return f"process_records_{size}"


def generate(size: int, seed: int) -> str:
    dice = _Dice(seed)
    count = round((size + 2) / LINES_PER_FUNCTION)
    target = dice.between(math.ceil(count * 2 / 5), max(count * 3 // 5, math.ceil(count * 2 / 5)))
    qualifiers = _QUALIFIERS[: 1 + count // 1600]
    names = [f"{v}_{n}{q}" for q in qualifiers for v in _VERBS.split() for n in _NOUNS.split()]
    functions = []
    for index, length in enumerate(_lengths(dice, size - 2 * (count - 1), count)):
        if index == target:
            functions.append(_function(dice, target_name(size), TARGET_PARAMETERS, "dict", length))
            continue
        name = names.pop(dice.between(0, len(names) - 1))
        parameters = [(dice.pick(_SEQUENCES), "list"), (dice.pick(_NUMBERS), "int")]
        if dice.between(0, 3) == 0:
            parameters.append((dice.pick(_FLAGS), "bool"))
        functions.append(_function(dice, name, parameters, dice.pick(list(_RETURNS)), length))
    return "\n\n\n".join(functions) + "\n"


def _lengths(dice: _Dice, lines: int, count: int) -> list[int]:
    lengths = [lines // count + (index < lines % count) for index in range(count)]
    for index in range(0, count - 1, 2):
        moved = dice.between(-5, 5)
        lengths[index] += moved
        lengths[index + 1] -= moved
    return lengths


def _function(
    dice: _Dice, name: str, parameters: Sequence[tuple[str, str]], returns: str, length: int
) -> str:
    sequence, number, *flags = (parameter for parameter, _ in parameters)
    verb, noun = name.split("_")[:2]
    body = [f'"""{verb.capitalize()} the {noun} against {number}."""', *_OPENING]
    while room := length - len(body) - 2:
        block = dice.pick([block for block in _BLOCKS if block.count("\n") < room])
        body += block.format(
            sequence=sequence,
            number=number,
            flag=flags[0] if flags else f"count < {number}",
            a=dice.between(2, 9),
            b=dice.between(10, 999),
        ).split("\n")
    listed = ", ".join(f"{parameter}: {kind}" for parameter, kind in parameters)
    return "\n    ".join([f"def {name}({listed}) -> {returns}:", *body, _RETURNS[returns]])
