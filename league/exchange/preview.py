"""What an import would do, row by row, and what it has to ask first."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.errors import Refused


class Status(models.TextChoices):
    WRONG = "wrong", gettext_lazy("Wrong")
    DUPLICATE = "duplicate", gettext_lazy("Likely duplicate")
    CHANGED = "changed", gettext_lazy("Changed")
    NEW = "new", gettext_lazy("New")
    SAME = "same", gettext_lazy("There already")


@dataclass(frozen=True)
class Line:
    row: int
    status: Status
    text: str
    code: str = ""


@dataclass(frozen=True)
class Question:
    row: int
    key: str
    message: str
    options: Mapping[str, str]
    answer: str | None


@dataclass
class Preview:
    answers: Mapping[str, str] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    players: list[dict[str, str]] = field(default_factory=list)
    """For an import of players: each as it was read, in the file's order."""
    applied: bool = False

    @property
    def errors(self) -> list[dict[str, object]]:
        """All that stops the import: wrong rows, and questions with no answer."""
        wrong = [(line.row, line.code, line.text) for line in self.lines if line.status is Status.WRONG]
        asked = [(one.row, "ambiguous", one.message) for one in self.questions.values() if one.answer is None]
        sentence = _("Row %(row)d: %(message)s")
        return [
            {"row": row, "code": code, "message": sentence % {"row": row, "message": text} if row else text}
            for row, code, text in sorted(wrong + asked)
        ]

    @property
    def asked(self) -> list[Question]:
        """Those with no answer first."""
        return sorted(self.questions.values(), key=lambda question: question.answer is not None)

    def counts(self) -> dict[Status, int]:
        return {status: sum(line.status is status for line in self.lines) for status in Status}

    def say(self, row: int, status: Status, text: str) -> None:
        self.lines.append(Line(row, status, text))

    def wrong(self, row: int, code: str, message: str) -> None:
        self.lines.append(Line(row, Status.WRONG, message, code))

    def ask(
        self, row: int, key: str, message: str, options: Mapping[str, str], default: str | None = None
    ) -> str | None:
        """The organiser's answer. Without one, and without a default, the import waits."""
        if key not in self.questions:
            answer = self.answers[key] if self.answers.get(key) in options else default
            self.questions[key] = Question(row, key, message, options, answer)
        return self.questions[key].answer

    @contextmanager
    def reading(self, row: int) -> Iterator[None]:
        """Whatever is refused in here makes this row wrong, and the others are still read."""
        try:
            yield
        except Refused as refused:
            self.wrong(row, refused.code, refused.message)
