"""One learner's way through one question: what they have tried, and what they may now see."""

import random
from typing import Any

from vpc_widgets.quiz.question import Number, Question, Verdict

REDRAWS = 20


class Attempt:
    def __init__(self, question: Question, rng: random.Random | None = None) -> None:
        self._original, self._rng = question, rng or random.Random()
        self.tries = 0
        self._start(question.posed(self._rng))

    def _start(self, question: Question) -> None:
        self.question = question
        self.verdict: Verdict | None = None
        self.notice = ""
        self.hints_taken = 0
        self.finished = False  # the solution is on show

    @property
    def committed(self) -> bool:
        """A prediction is made, and its verdict is held back."""
        return self.question.predict and self.verdict is not None and not self.finished

    def answer(self, answer: Any) -> None:
        if self.finished or self.committed:
            return
        try:
            self.verdict, self.notice = self.question.mark(answer), ""
        except ValueError as fault:
            self.notice = str(fault)
            return
        self.tries += 1
        # A number gets one try, since the next has fresh numbers. A wrong choice can be made again.
        settled = self.verdict.right is not False or isinstance(self.question, Number)
        self.finished = settled and not self.question.predict

    def hint(self) -> None:
        self.hints_taken = min(self.hints_taken + 1, len(self.question.hints))

    def reveal(self) -> None:
        self.finished, self.notice = self.verdict is not None, ""

    def again(self) -> None:
        draws = (self._original.posed(self._rng) for _ in range(REDRAWS))
        self._start(next((fresh for fresh in draws if fresh != self.question), self.question))
