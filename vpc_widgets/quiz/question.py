"""The kinds of question, and how each is marked. docs/questions.md describes their files."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from vpc_widgets import text
from vpc_widgets.check.comparison import Comparison
from vpc_widgets.quiz import formulas
from vpc_widgets.widgets.parts import summaries


@dataclass(frozen=True)
class Verdict:
    right: bool | None  # None where the learner is the judge
    feedback: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Question:
    """`mark` raises a ValueError, meant for the learner, at an answer that does not count as a try."""

    id: str
    prompt: str
    explanation: str
    hints: Sequence[str] = ()
    predict: bool = False  # the learner commits, tries the widget, and only then sees the verdict
    demonstration: str = ""  # a widget that opens after the first answer

    def posed(self, rng: random.Random) -> Self:
        """One try: its options shuffled, or its numbers drawn."""
        return self

    def mark(self, answer: Any) -> Verdict:
        raise NotImplementedError

    @property
    def options(self) -> Mapping[str, str]:
        """What the learner chooses among, by id."""
        return {}

    @property
    def solution(self) -> str:
        return self.explanation


@dataclass(frozen=True, kw_only=True)
class Written(Question):
    def mark(self, answer: str) -> Verdict:
        if not answer.strip():
            raise ValueError("Write your own answer first.")
        return Verdict(None)


@dataclass(frozen=True, kw_only=True)
class Multiple(Question):
    right: Mapping[str, str]  # id: text
    wrong: Mapping[str, Sequence[str]]  # id: (text, feedback)
    order: Sequence[str] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if not self.right or self.right.keys() & self.wrong.keys():
            raise ValueError("it needs a right option, and an id of its own for each option.")
        _need_lists("wrong", self.wrong, "text", "feedback")

    @property
    def options(self) -> Mapping[str, str]:
        texts = {**self.right, **{key: option[0] for key, option in self.wrong.items()}}
        return {key: texts[key] for key in self.order or sorted(texts, key=texts.__getitem__)}

    def posed(self, rng: random.Random) -> Self:
        return replace(self, order=rng.sample(list(self.options), len(self.options)))

    def mark(self, answer: Sequence[str]) -> Verdict:
        if not answer:
            raise ValueError("Choose an answer first.")
        feedback = [self.wrong[key][1] for key in answer if key in self.wrong]
        if len(self.right) > 1 and self.right.keys() - set(answer):
            feedback.append("At least one true statement is still unticked.")
        return Verdict(set(answer) == self.right.keys(), feedback)

    @property
    def solution(self) -> str:
        return f"{'; '.join(option.rstrip('.') for option in self.right.values())}. {self.explanation}"


@dataclass(frozen=True, kw_only=True)
class Single(Multiple):
    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.right) > 1:
            raise ValueError('it has several right options. Keep one, or use kind = "multiple".')


@dataclass(frozen=True, kw_only=True)
class PickBin(Single):
    """The options' ids are the bins' numbers, from 1."""

    plot: Mapping[str, Any]  # edges, quantiles, observed, lower, upper

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.right.keys() | self.wrong.keys() != set(self._bin_numbers):
            raise ValueError(
                f"it needs one option for each bin, with the ids {text.listed(self._bin_numbers)}."
            )

    @property
    def comparison(self) -> Comparison:
        return summaries.from_table(**{**self.plot, "quantiles": tuple(self.plot["quantiles"])})

    @property
    def _bin_numbers(self) -> list[str]:
        return [str(number + 1) for number in range(len(self.comparison.bins))]

    def posed(self, rng: random.Random) -> Self:
        return replace(self, order=self._bin_numbers)


@dataclass(frozen=True, kw_only=True)
class Sort(Question):
    groups: Mapping[str, str]  # id: text
    items: Mapping[str, Sequence[str]]  # id: (text, group, feedback)
    shuffle: bool = True

    def __post_init__(self) -> None:
        _need_lists("items", self.items, "text", "group", "feedback")
        if unknown := {group for _, group, _ in self.items.values()} - self.groups.keys():
            raise ValueError(f"an item is in the group {unknown.pop()!r}. Add that to its groups.")

    @property
    def options(self) -> Mapping[str, str]:
        return {key: item[0] for key, item in self.items.items()}

    def posed(self, rng: random.Random) -> Self:
        shuffled = rng.sample(list(self.items.items()), len(self.items))
        return replace(self, items=dict(shuffled)) if self.shuffle else self

    def mark(self, answer: Mapping[str, str | None]) -> Verdict:
        if open_rows := sum(not answer.get(key) for key in self.items):
            raise ValueError(f"Answer every row first: {open_rows} to go.")
        feedback = [
            f"{item}: {why}" for key, (item, group, why) in self.items.items() if answer[key] != group
        ]
        return Verdict(not feedback, feedback)


@dataclass(frozen=True, kw_only=True)
class Number(Question):
    answer: str  # a formula in the given numbers
    given: Mapping[str, Sequence[float]] = field(default_factory=dict)  # name: the values to draw from
    unit: str = ""
    tolerance: float = 0.02  # as a share of the answer
    wrong: Mapping[str, Sequence[str]] = field(default_factory=dict)  # id: (formula, feedback)
    numbers: Mapping[str, float] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        _need_lists("wrong", self.wrong, "formula", "feedback")

    def posed(self, rng: random.Random) -> Self:
        return self.with_numbers({name: rng.choice(values) for name, values in self.given.items()})

    def with_numbers(self, numbers: Mapping[str, float]) -> Self:
        names = {**numbers, "answer": formulas.evaluate(self.answer, numbers)}
        return replace(
            self,
            numbers=names,
            prompt=formulas.fill(self.prompt, numbers),
            explanation=formulas.fill(self.explanation, names),
            hints=[formulas.fill(hint, numbers) for hint in self.hints],
            wrong={key: (formula, formulas.fill(why, names)) for key, (formula, why) in self.wrong.items()},
        )

    def mark(self, answer: str) -> Verdict:
        if not answer.strip():
            raise ValueError("Type a number first.")
        typed = formulas.read_number(answer, self.unit)

        def matches(formula: str) -> bool:
            value = formulas.evaluate(formula, self.numbers)
            return abs(typed - value) <= self.tolerance * abs(value) + 1e-9

        if matches(self.answer):
            return Verdict(True)
        return Verdict(False, [why for formula, why in self.wrong.values() if matches(formula)][:1])


def _need_lists(name: str, entries: Mapping[str, Sequence[str]], *parts: str) -> None:
    for key, entry in entries.items():
        if (
            isinstance(entry, str)
            or len(entry) != len(parts)
            or not all(isinstance(p, str) and p for p in entry)
        ):
            raise ValueError(f"{name}.{key} must be a list of {len(parts)} texts: {text.listed(parts)}.")


KINDS: dict[str, type[Question]] = {
    "single": Single,
    "multiple": Multiple,
    "number": Number,
    "bin": PickBin,
    "sort": Sort,
    "written": Written,
}
