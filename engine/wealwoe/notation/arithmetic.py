"""Operators and functions, on exact fractions so that every machine gets the same total."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.notation.tree import COMPARE, Value

_FINEST = 10**60
_HIGHEST_POWER = 200


def _rough(function: Callable[..., float]) -> Callable[..., Value]:
    # Maths libraries differ in a float's last digits, and an audit must not.
    return lambda *values: Fraction(f"{round(function(*values), 12):.12g}")


def _power(base: Value, exponent: Value) -> Value:
    if exponent.denominator == 1 and -_HIGHEST_POWER <= exponent <= _HIGHEST_POWER:
        return Fraction(base) ** int(exponent)
    return _rough(math.pow)(base, exponent)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "trunc": math.trunc,
    "abs": abs,
    "sign": lambda value: (value > 0) - (value < 0),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "pow": _power,
    **{name: _rough(getattr(math, name)) for name in ("sqrt", "exp", "log", "sin", "cos", "tan")},
}
_WORK: dict[str, Callable[..., Value]] = {
    **FUNCTIONS,
    **COMPARE,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "remainder": lambda a, b: a - b * math.trunc(Fraction(a, b)),  # JavaScript's %
}
DIVIDING = ("/", "//", "%", "remainder")


def work_out(name: str, *values: Value) -> Value:
    """An operator or a function, applied. Raises `Refused` where it gives no number."""
    try:
        value = _WORK[name](*values)
    except ZeroDivisionError:
        raise Refused("bad-command", "The formula divides by zero.") from None
    except (ValueError, OverflowError):
        given = ", ".join(f"{float(value):g}" for value in values)
        raise Refused("bad-command", f"The formula's {name}({given}) is no number.") from None
    if not -limits.WHOLE_NUMBER <= value <= limits.WHOLE_NUMBER:
        raise Refused("bad-command", f"The formula comes to more than {limits.WHOLE_NUMBER:,}.")
    if type(value) is int:
        return value
    if value.denominator > _FINEST:
        value = Fraction(value).limit_denominator(_FINEST)
    return int(value) if value.denominator == 1 else value


def whole(value: Value, most: int, what: str) -> int:
    """A number of dice or of sides that was worked out. Its fraction is cut off."""
    if not 0 <= value <= most:
        raise Refused(
            "bad-command", f"The formula asks for {float(value):g} {what}: 0 to {most:,} can be."
        )
    return int(value)
