"""Arithmetic in question files, and numbers as learners type them."""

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
TYPED = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?)\s*(.*)", re.IGNORECASE | re.DOTALL)
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
LONGEST_NUMBER = 60


def evaluate(formula: str, names: Mapping[str, float]) -> float:
    try:
        return float(simple_eval(formula, names=dict(names), functions=FUNCTIONS))
    except (InvalidExpression, ArithmeticError, SyntaxError, TypeError, ValueError) as fault:
        raise ValueError(f"the formula {formula!r} cannot be worked out ({fault}). Correct it.") from None


def fill(template: str, names: Mapping[str, float]) -> str:
    """Replaces each {formula} with its value. A question without given numbers keeps its braces."""
    if not names:
        return template
    return re.sub(
        r"\{([^{}]+)\}", lambda match: text.number(round(evaluate(match[1], names), 10), 4), template
    )


def read_number(typed: str, unit: str) -> float:
    """Takes 4, 4.0, 4,0 and "4 mg/L" alike. Raises a ValueError meant for the learner."""
    match = len(typed) <= LONGEST_NUMBER and TYPED.fullmatch(
        typed.strip().replace("−", "-").replace("–", "-")
    )
    if not match:
        raise ValueError(f"“{typed[:LONGEST_NUMBER]}” is not a number. Type one such as 2.5.")
    digits, rest = match.groups()
    if MAYBE_THOUSANDS.fullmatch(digits):
        raise ValueError(
            f"“{digits}” could be {digits.replace(',', '.')} or {digits.replace(',', '')}. Type one of those."
        )
    if "".join(rest.split()).casefold().rstrip(".") not in ("", unit.casefold()):
        raise ValueError(
            f"“{typed}” has more than a number. Type one number, {f'in {unit}' if unit else 'with no unit'}."
        )
    return float(digits.replace(",", "."))
