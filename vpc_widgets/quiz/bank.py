"""Reads question files."""

import difflib
import random
import tomllib
from functools import cache
from pathlib import Path

from vpc_widgets import arguments
from vpc_widgets.quiz.question import KINDS, Question

FOLDER = Path(__file__).parent / "questions"


def read_questions(path: Path) -> dict[str, Question]:
    questions = {}
    for id, fields in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
        try:
            kind = KINDS[arguments.one_of("kind", fields.pop("kind", None), KINDS)]
            questions[id] = kind(id=id, **fields)
            questions[id].posed(random.Random(0))  # finds a faulty formula before a learner does
        except (AttributeError, LookupError, TypeError, ValueError) as fault:
            raise ValueError(f"{path.name}, question {id!r}: {fault}") from None
    return questions


@cache
def all_questions() -> dict[str, Question]:
    return {id: q for path in sorted(FOLDER.glob("*.toml")) for id, q in read_questions(path).items()}


def find(id: str) -> Question:
    questions = all_questions()
    if id not in questions:
        close = difflib.get_close_matches(str(id), questions, n=1, cutoff=0)
        raise ValueError(f"id={id!r} names no question. The closest is {close[0]!r}.")
    return questions[id]
