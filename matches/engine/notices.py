"""What the engine says about a report: a stable code, and a sentence a player can act on."""

from collections.abc import Callable


class Words(str):
    """A parameter that is the engine's own English, and so is translated with its sentence."""


class Notice:
    """A code and a sentence with its parameters kept apart, so that a page can translate it."""

    def __init__(self, code: str, sentence: str, *, field: str | None = None, **params: object):
        self.code = code
        self.sentence = sentence
        self.field = field
        self.params = params

    def message(self, translate: Callable[[str], str] = str) -> str:
        params = {name: translate(value) if isinstance(value, Words) else value for name, value in self.params.items()}
        return translate(self.sentence).format(**params)

    def as_json(self, translate: Callable[[str], str] = str) -> dict[str, str]:
        about = {"field": self.field} if self.field else {}
        return {"code": self.code, "message": self.message(translate), **about}

    def __str__(self) -> str:
        return self.message()


class Refusal(Notice, Exception):
    """Proof that something can't have happened, or can't be read."""

    move: int | None = None
    """Which entry of a written record of moves is at fault, counting from 1."""
    line: int | None = None
    """Which line of a paper sheet is at fault, counting from 1."""

    def message(self, translate: Callable[[str], str] = str) -> str:
        said = super().message(translate)
        if self.line is not None:
            return translate("Line {line}: {said}").format(line=self.line, said=said)
        return said if self.move is None else translate("Move {move}: {said}").format(move=self.move, said=said)


def quoted(value: object) -> str:
    """A user's value, short and printable enough to repeat in a sentence."""
    if isinstance(value, list | dict):
        return Words("a list") if isinstance(value, list) else Words("an object")
    if isinstance(value, int) and abs(value) >= 10**20:
        return Words("a number that long")
    text = "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in str(value)[:21])
    return f"“{text[:20]}…”" if len(text) > 20 else f"“{text}”"
