"""What a good amateur notices about a move, and how much each thing matters to them."""

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .bits import DOUBLES, FITTING, TILE, count, pips_in, suits_in, tiles_in
from .worlds import Options, Worlds

T = TypeVar("T")


class Habits(NamedTuple, Generic[T]):
    pips: T
    pips_when_behind: T
    double: T
    suits_kept: T
    own_follow_ups: T
    can_follow_up: T
    can_follow_both_ends: T
    can_follow_up_to_go_out: T
    strands_own_double: T
    opens_own_double: T
    frees_another_double: T
    keeps_the_last_of_a_suit: T
    spends_the_last_of_a_suit: T
    same_ends: T
    next_answers: T
    next_must_pass: T
    next_answers_when_short: T
    previous_answers: T
    previous_must_pass: T
    partner_answers: T
    partner_must_pass: T
    partner_answers_when_ahead: T
    own_suits: T
    partner_suits: T
    next_suits: T
    previous_suits: T
    block_lead: T


WEIGHTS = np.array(
    Habits(
        0.15,
        0,
        1.5,
        0.4,
        0.4,
        0.5,
        0,
        1,
        -0.5,
        0,
        0,
        0,
        0,
        0,
        -0.2,
        1,
        0,
        -0.1,
        0.3,
        0.2,
        -0.5,
        0,
        0,
        0.5,
        -0.4,
        -0.3,
        0.2,
    )
)


def notice(worlds: Worlds, options: Options) -> NDArray[np.float32]:
    """A row for each habit and a column for each option. It reads no hand but the mover's, apart from its size."""
    world, touching, free, kept = options
    seat, players, pairs = worlds.seat, worlds.table.players, worlds.table.pairs
    following, partner, previous = ((seat + step) % players for step in (1, 2, -1))

    hand = worlds.hands[seat][world] ^ TILE[options.move]
    unseen = (worlds.unplayed ^ worlds.hands[seat])[world]
    new_end, old_end, covered = FITTING[free], FITTING[kept], FITTING[touching]
    fitting = new_end | old_end
    answers, follow_ups = unseen & fitting, hand & fitting
    next_answers, partner_answers, previous_answers = (
        count(answers & ~worlds.lacks[other][world]) for other in (following, partner, previous)
    )
    own_suits, next_suits, partner_suits, previous_suits = (
        count(worlds.shown[other][world] & fitting) // 7 for other in (seat, following, partner, previous)
    )
    sizes = tiles_in(worlds.hands).take(world, axis=1).astype(np.float32)
    rivals_fewest = np.minimum(sizes[following], sizes[previous])
    our_fewest = np.minimum(sizes[seat], sizes[partner]) if pairs else sizes[seat]
    pips = (touching + free).astype(np.float32)
    own_double = hand & DOUBLES

    block_lead = np.zeros(len(world), np.float32)
    blocks = np.flatnonzero(answers | follow_ups == 0)
    if len(blocks):
        hidden_surplus = sizes[following] + pairs * (sizes[previous] - sizes[partner])
        mean_pips = pips_in(unseen[blocks]) / np.maximum(tiles_in(unseen[blocks]), 1)
        block_lead[blocks] = np.clip(hidden_surplus[blocks] * mean_pips - pips_in(hand[blocks]), -15, 15)

    noticed = Habits[NDArray[Any]](
        pips=pips,
        pips_when_behind=pips * (rivals_fewest < our_fewest),
        double=touching == free,
        suits_kept=suits_in(hand),
        own_follow_ups=count(follow_ups),
        can_follow_up=follow_ups != 0,
        can_follow_both_ends=(hand & new_end != 0) & (hand & old_end != 0),
        can_follow_up_to_go_out=(follow_ups != 0) & (sizes[seat] == 2),
        strands_own_double=own_double & covered & ~fitting != 0,
        opens_own_double=own_double & fitting != 0,
        frees_another_double=answers & DOUBLES != 0,
        keeps_the_last_of_a_suit=((unseen & new_end == 0) & (hand & new_end != 0))
        | ((unseen & old_end == 0) & (hand & old_end != 0)),
        spends_the_last_of_a_suit=unseen & covered == 0,
        same_ends=free == kept,
        next_answers=next_answers,
        next_must_pass=next_answers == 0,
        next_answers_when_short=next_answers / sizes[following],
        previous_answers=previous_answers,
        previous_must_pass=previous_answers == 0,
        partner_answers=partner_answers * pairs,
        partner_must_pass=(partner_answers == 0) & pairs,
        partner_answers_when_ahead=partner_answers * (sizes[partner] < sizes[seat]) * pairs,
        own_suits=own_suits,
        partner_suits=partner_suits * pairs,
        next_suits=next_suits,
        previous_suits=previous_suits,
        block_lead=block_lead,
    )
    return np.array(noticed, np.float32)
