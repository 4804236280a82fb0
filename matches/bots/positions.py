"""Reading a position that another program sends: one hand, and the moves so far."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from matches.engine import FULL_SET, Position, Refusal, Rules, Table, read_report, read_setting, read_tile, replay
from matches.engine.notices import quoted
from matches.engine.reading import read_list, read_number
from matches.engine.tiles import HAND_SIZE

from .bits import bits_of
from .hidden import HiddenTiles
from .passes import with_passes
from .view import View


def read_view(value: object) -> View:
    """What the player to move sees, or the Refusal that proves no round could look like this."""
    claimed = _read_claim(value)
    _check_tiles(claimed)
    _check_line(claimed)
    try:
        return _proved(claimed)
    except Refusal:
        if None not in claimed.turns:
            for turns in with_passes(claimed):
                with suppress(Refusal):
                    return _proved(replace(claimed, turns=turns))
        raise


def _read_claim(value: object) -> View:
    """The position as written. It has no legal moves until it is proved."""
    if not isinstance(value, Mapping):
        raise Refusal("not_an_object", "A position is a JSON object, not {value}.", value=quoted(value))
    rules, table = read_setting(value)
    report = read_report({name: value.get(name) for name in ("number", "opener", "moves")})
    opener = 1 if report.opener is None else report.opener
    if report.number is not None and report.number < 1:
        raise Refusal("bad_number", "Rounds count from 1.", field="number")
    if opener not in table.seats:
        sentence = "There is no seat {seat}: seats go from 1 to {last}."
        raise Refusal("no_such_seat", sentence, field="opener", seat=opener, last=table.players)
    if value.get("hand") is None:
        raise Refusal("hand_needed", "Give the hand of the player to move.", field="hand")
    hand = tuple(sorted((read_tile(tile, "hand") for tile in read_list(value["hand"], "hand")), reverse=True))
    score = _read_score(value.get("score"), rules, table)
    return View(rules, table, score, opener, report.moves or (), hand, (), rules.leads_highest_double(report.number))


def _read_score(value: object, rules: Rules, table: Table) -> tuple[int, ...]:
    if value is None:
        return (0,) * len(table.sides)
    score = tuple(read_number(total, "score") for total in read_list(value, "score"))
    if len(score) != len(table.sides) or not all(0 <= total < rules.target for total in score):
        sentence = "The score is one total for each of the {sides} sides, from 0 to {most} while the match goes on."
        raise Refusal("bad_score", sentence, field="score", sides=len(table.sides), most=rules.target - 1)
    return score


def _check_tiles(view: View) -> None:
    """What must hold whoever laid each tile."""
    if not view.hand:
        raise Refusal("round_over", "This hand is empty, so the round is over.", field="hand")
    for tile, times in Counter([*view.hand, *(turn.tile for turn in view.turns if turn)]).items():
        if times > 1:
            raise Refusal("duplicate_tile", "The set has one {tile}, but it is here twice.", tile=tile)
    if view.turns and view.turns[0] is None:
        raise Refusal("false_pass", "The opener can't pass: any tile fits an empty table.", field="moves")


def _proved(view: View) -> View:
    """Find a deal behind the position, and let the engine play the moves from it."""
    _check_hand_sizes(view)
    hidden = HiddenTiles(view)
    if not hidden.ways:
        raise Refusal("no_such_deal", "No deal fits this hand, this lead and these passes.", field="moves")
    dealt = hidden.deals(1, np.random.default_rng(0))[:, 0]
    hands = tuple(tuple(tile for tile in reversed(FULL_SET) if bits & bits_of([tile])) for bits in dealt)
    start = Position.start(view.rules, view.table, hands, number=1 if view.forced_lead else None, opener=view.opener)
    return View.of(replay(start, view.turns), view.rules, view.score)


def _check_hand_sizes(view: View) -> None:
    for seat in view.table.seats:
        own_turns = view.turns[view.table.turns_from(view.opener, seat) :: view.table.players]
        left = HAND_SIZE - sum(turn is not None for turn in own_turns)
        if left < 1:
            sentence = "Seat {seat} has laid all their tiles, so the round is over."
            raise Refusal("round_over", sentence, field="moves", seat=seat)
        if seat == view.seat and left != len(view.hand):
            sentence = "By these moves it is seat {seat}'s turn, and their hand should hold {left}, not {held}."
            raise Refusal("wrong_hand_size", sentence, field="hand", seat=seat, left=left, held=len(view.hand))


def _check_line(view: View) -> None:
    """The tiles must join up, whoever held them, so the engine lays each from a hand of the whole set."""
    ends = None
    for count, turn in enumerate(view.turns, 1):
        if turn:
            try:
                ends = Position(view.table, (FULL_SET,), opener=1, ends=ends).after(turn).ends
            except Refusal as refusal:
                refusal.move = count
                raise
