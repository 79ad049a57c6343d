"""The kinds of question, and how each is marked. docs/questions.md describes their files."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from vpc_widgets import text
from vpc_widgets.check.comparison import Comparison
from vpc_widgets.quiz import formulas
from vpc_widgets.typed import read_number
from vpc_widgets.widgets.parts import summaries

LONGEST_WRITTEN = 10_000


@dataclass(frozen=True)
class Verdict:
    right: bool | None  # None where the learner is the judge
    feedback: Sequence[str] = ()
    mistakes: Sequence[str] = ()  # the ids of the wrong options, formulas or rows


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

    def example(self) -> Self:
        """One fixed try, for what must not change from run to run."""
        return self.posed(random.Random(self.id))

    def as_posed(self, numbers: Mapping[str, float], order: Sequence[str]) -> Self | None:
        """A saved try, unless the question has since changed too much for that."""
        return self

    def accepts(self, answer: object) -> bool:
        """Whether a saved answer has the form that `mark` takes."""
        return isinstance(answer, str)

    def mark(self, answer: Any) -> Verdict:
        raise NotImplementedError

    @property
    def drawn(self) -> dict[str, float]:
        """The numbers of this try."""
        return {}

    @property
    def misconceptions(self) -> Mapping[str, str]:
        """What each of a verdict's `mistakes` stands for."""
        return {}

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
        if len(answer) > LONGEST_WRITTEN:
            raise ValueError(f"That is over {LONGEST_WRITTEN:,} characters. Shorten it.")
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
        if len(set(self.options.values())) < len(self.options):
            raise ValueError("two options have the same text. Reword one.")

    @property
    def options(self) -> Mapping[str, str]:
        texts = {**self.right, **{key: option[0] for key, option in self.wrong.items()}}
        return {key: texts[key] for key in self.order or sorted(texts, key=texts.__getitem__)}

    def posed(self, rng: random.Random) -> Self:
        return replace(self, order=rng.sample(list(self.options), len(self.options)))

    def as_posed(self, numbers: Mapping[str, float], order: Sequence[str]) -> Self | None:
        return replace(self, order=order) if sorted(order) == sorted(self.options) else None

    def accepts(self, answer: object) -> bool:
        return isinstance(answer, list) and all(key in list(self.options) for key in answer)

    @property
    def misconceptions(self) -> Mapping[str, str]:
        left_out = {key: f"Left out “{words}”" for key, words in self.right.items()}
        return left_out | {key: f"Chose “{words}”" for key, (words, _) in self.wrong.items()}

    def mark(self, answer: Sequence[str]) -> Verdict:
        if not answer:
            raise ValueError("Choose an answer first.")
        chosen = [key for key in answer if key in self.wrong]
        left_out = [key for key in self.right if key not in answer and len(self.right) > 1]
        feedback = [self.wrong[key][1] for key in chosen]
        if left_out:
            feedback.append("At least one true statement is still unticked.")
        return Verdict(set(answer) == self.right.keys(), feedback, [*chosen, *left_out])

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
        try:
            comparison = summaries.from_table(**{**self.plot, "quantiles": tuple(self.plot["quantiles"])})
            tables = (comparison.observed, comparison.sim_lower, comparison.sim_upper)
            if {table.shape for table in tables} != {(len(comparison.bins), len(self.plot["quantiles"]))}:
                raise ValueError
        except (LookupError, TypeError, ValueError):
            raise ValueError(
                "plot needs edges and quantiles; and observed, lower and upper, each with a row for every "
                "bin and a number for every quantile."
            ) from None
        return comparison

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

    def as_posed(self, numbers: Mapping[str, float], order: Sequence[str]) -> Self | None:
        same_rows = sorted(order) == sorted(self.items)
        return replace(self, items={key: self.items[key] for key in order}) if same_rows else None

    def accepts(self, answer: object) -> bool:
        return isinstance(answer, dict) and all(group in list(self.groups) for group in answer.values())

    @property
    def misconceptions(self) -> Mapping[str, str]:
        return {key: f"Misplaced “{words}”" for key, words in self.options.items()}

    def mark(self, answer: Mapping[str, str | None]) -> Verdict:
        if open_rows := sum(not answer.get(key) for key in self.items):
            raise ValueError(f"Answer every row first: {open_rows} to go.")
        wrong = {
            key: f"{row}: {why}" for key, (row, group, why) in self.items.items() if answer[key] != group
        }
        return Verdict(not wrong, list(wrong.values()), list(wrong))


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
        if not all(self.given.values()) or "answer" in self.given:
            raise ValueError("each name in given needs at least one value, and none may be called answer.")
        if not 0 <= self.tolerance < 1:
            raise ValueError("tolerance is a share of the answer. Give one from 0 to 1, such as 0.02 for 2%.")

    def posed(self, rng: random.Random) -> Self:
        return self.with_numbers({name: rng.choice(values) for name, values in self.given.items()})

    def as_posed(self, numbers: Mapping[str, float], order: Sequence[str]) -> Self | None:
        try:
            return self.with_numbers(numbers) if numbers.keys() == self.given.keys() else None
        except ValueError:
            return None

    @property
    def drawn(self) -> dict[str, float]:
        return {name: value for name, value in self.numbers.items() if name in self.given}

    @property
    def misconceptions(self) -> Mapping[str, str]:
        return {key: f"Worked out {formula}, not {self.answer}" for key, (formula, _) in self.wrong.items()}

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
        typed = read_number(answer, self.unit)

        def matches(formula: str) -> bool:
            value = formulas.evaluate(formula, self.numbers)
            return abs(typed - value) <= self.tolerance * abs(value) + 1e-9

        if matches(self.answer):
            return Verdict(True)
        mistakes = [key for key, (formula, _) in self.wrong.items() if matches(formula)][:1]
        return Verdict(False, [self.wrong[key][1] for key in mistakes], mistakes)


def _need_lists(name: str, entries: Mapping[str, Sequence[str]], *parts: str) -> None:
    for key, entry in entries.items():
        if (
            not isinstance(entry, list | tuple)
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
