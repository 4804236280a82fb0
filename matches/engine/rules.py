"""Rule sets: the points on which clubs differ, and the named presets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from .notices import Refusal, quoted
from .reading import read_choice, read_number

MAX_TARGET = 10_000
MAX_MINUTES = 600


class Preset(StrEnum):
    EXPRESS = "express"
    FEDERATION = "federation"
    LATIN = "latin"


class FirstRound(StrEnum):
    HIGHEST_DOUBLE = "highest_double"
    BY_LOT = "by_lot"


class LaterOpener(StrEnum):
    NEXT_SEAT = "next_seat"
    LAST_WINNER = "last_winner"


class PairScores(StrEnum):
    ALL_PIPS = "all_pips"
    OPPONENTS_PIPS = "opponents_pips"


class BlockCompares(StrEnum):
    SIDE_TOTALS = "side_totals"
    LOWEST_HAND = "lowest_hand"


class TiedBlock(StrEnum):
    NEAREST_OPENER = "nearest_opener"
    NOBODY_SCORES = "nobody_scores"


OPTIONS: dict[str, type[StrEnum]] = {
    "first_round": FirstRound,
    "later_opener": LaterOpener,
    "pair_scores": PairScores,
    "block_compares": BlockCompares,
    "tied_block": TiedBlock,
}


@dataclass(frozen=True)
class Rules:
    """A preset with any of its lines changed. The defaults are Express Domino."""

    preset: Preset = Preset.EXPRESS
    first_round: FirstRound = FirstRound.HIGHEST_DOUBLE
    later_opener: LaterOpener = LaterOpener.NEXT_SEAT
    pair_scores: PairScores = PairScores.ALL_PIPS
    block_compares: BlockCompares = BlockCompares.SIDE_TOTALS
    tied_block: TiedBlock = TiedBlock.NEAREST_OPENER
    target: int = 100
    minutes: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.target <= MAX_TARGET:
            raise Refusal("bad_target", "The target must be from 1 to {most}.", field="target", most=MAX_TARGET)
        if self.minutes is not None and not 1 <= self.minutes <= MAX_MINUTES:
            raise Refusal(
                "bad_minutes", "The time limit must be from 1 to {most} minutes.", field="minutes", most=MAX_MINUTES
            )

    def leads_highest_double(self, number: int | None) -> bool:
        return number == 1 and self.first_round is FirstRound.HIGHEST_DOUBLE

    def as_json(self) -> dict[str, Any]:
        """Every line spelled out, so that stored rules don't move if a preset ever does."""
        return {name: str(value) if isinstance(value, StrEnum) else value for name, value in vars(self).items()}


EXPRESS = Rules()
FEDERATION = Rules(
    Preset.FEDERATION, first_round=FirstRound.BY_LOT, tied_block=TiedBlock.NOBODY_SCORES, target=200, minutes=40
)
LATIN = Rules(Preset.LATIN, pair_scores=PairScores.OPPONENTS_PIPS, tied_block=TiedBlock.NOBODY_SCORES)
PRESETS = {rules.preset: rules for rules in (EXPRESS, FEDERATION, LATIN)}


def read_rules(value: object) -> Rules:
    """Read a preset's name, or an object such as {"preset": "latin", "later_opener": "last_winner"}."""
    if not isinstance(value, Mapping):
        return PRESETS[read_choice(value, Preset, "rules")]
    preset = PRESETS[read_choice(value.get("preset", Preset.EXPRESS), Preset, "rules")]
    return replace(preset, **{name: _read_line(name, line) for name, line in value.items() if name != "preset"})


def _read_line(name: str, value: object) -> Any:
    if name in OPTIONS:
        return read_choice(value, OPTIONS[name], name)
    if name == "minutes" and value is None:
        return None
    if name in ("target", "minutes"):
        return read_number(value, name)
    raise Refusal(
        "unknown_rule",
        "There is no rule called {name}. The rules are {known}.",
        field="rules",
        name=quoted(name),
        known=", ".join(EXPRESS.as_json()),
    )
