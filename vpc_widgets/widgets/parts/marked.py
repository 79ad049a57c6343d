"""A widget that sets a numbered task and marks the answer."""

from abc import abstractmethod
from typing import Any, ClassVar

from vpc_widgets.widgets.parts import marks
from vpc_widgets.widgets.parts.widget import Widget


class MarkedWidget(Widget):
    """Has the controls `seed`, which numbers the task, and `marked`."""

    answers: ClassVar[tuple[str, ...]]
    mark_id: ClassVar[str]

    @abstractmethod
    def marks(self) -> dict[str, bool]:
        """Whether each part is right."""

    @property
    def complete(self) -> bool:
        return all(self.state[name] for name in self.answers)

    def set(self, **settings: Any) -> None:
        """Another task starts unanswered, and another answer unmarked."""
        before = self.state
        changed = {name for name, value in self._checked(settings).items() if value != before[name]}
        if "seed" in changed:
            settings |= {
                name: self.defaults()[name] for name in (*self.answers, "marked") if name not in changed
            }
        elif changed.intersection(self.answers) and "marked" not in changed:
            settings["marked"] = False
        super().set(**settings)
        if "marked" in changed and self.state["marked"] and self.complete:
            answer = {name: self.state[name] for name in self.answers}
            marks.announce(f"{self.mark_id}-{self.state['seed']}", answer, all(self.marks().values()))
