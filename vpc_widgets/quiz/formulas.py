"""Arithmetic in question files."""

import math
import re
from collections.abc import Mapping
from statistics import NormalDist

from simpleeval import InvalidExpression, simple_eval

from vpc_widgets import text

FUNCTIONS = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "Phi": NormalDist().cdf,
    "abs": abs,
    "min": min,
    "max": max,
}


def evaluate(formula: str, names: Mapping[str, float]) -> float:
    try:
        value = float(simple_eval(formula, names=dict(names), functions=FUNCTIONS))
        if "^" in formula:  # Python would take it as exclusive or
            raise ValueError("it holds ^")
        if not math.isfinite(value):
            raise ValueError("it gives no finite number")
    except (InvalidExpression, ArithmeticError, SyntaxError, TypeError, ValueError) as fault:
        remedy = "Write a power as **" if "^" in formula else "Correct it"
        raise ValueError(f"the formula {formula!r} cannot be worked out ({fault}). {remedy}.") from None
    return value


def fill(template: str, names: Mapping[str, float]) -> str:
    """Replaces each {formula} with its value. A question without given numbers keeps its braces."""
    if not names:
        return template
    return re.sub(
        r"\{([^{}]+)\}", lambda match: text.number(round(evaluate(match[1], names), 10), 4), template
    )
