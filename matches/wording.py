"""The engine's values, in the words that pages use."""

from enum import StrEnum
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from .engine.rules import BlockCompares, FirstRound, LaterOpener, PairScores, Preset, TiedBlock

RULE_CHOICES: dict[StrEnum, Any] = {
    Preset.EXPRESS: _("Express Domino"),
    Preset.FEDERATION: _("Federation"),
    Preset.LATIN: _("Latin"),
    FirstRound.HIGHEST_DOUBLE: _("The highest double is led"),
    FirstRound.BY_LOT: _("The opener is drawn by lot"),
    LaterOpener.NEXT_SEAT: _("The next seat"),
    LaterOpener.LAST_WINNER: _("The last winner"),
    PairScores.ALL_PIPS: _("All pips left"),
    PairScores.OPPONENTS_PIPS: _("The opponents' pips"),
    BlockCompares.SIDE_TOTALS: _("Each side's total"),
    BlockCompares.LOWEST_HAND: _("The single lowest hand"),
    TiedBlock.NEAREST_OPENER: _("Goes to the side nearest the opener"),
    TiedBlock.NOBODY_SCORES: _("Nobody scores"),
}

BOT_NAMES = {
    "random": pgettext_lazy("bot", "Random"),
    "heaviest": pgettext_lazy("bot", "Heaviest"),
    "club": pgettext_lazy("bot", "Club"),
    "master": pgettext_lazy("bot", "Master"),
}
