"""Seating bots at a table and letting them play."""

from collections.abc import Sequence
from random import Random

from matches.engine import Position, RoundReport, Sheet, deal

from .view import Bot, View


def play_round(sheet: Sheet, bots: Sequence[Bot], random: Random) -> RoundReport:
    """Deal and play the sheet's next round, one bot to a seat, and report it with its moves."""
    rules, table, number = sheet.rules, sheet.table, sheet.next_number
    hands = deal(table, random)
    opener = sheet.next_opener
    if opener is None and not rules.leads_highest_double(number):
        opener = random.choice(table.seats)
    position = Position.start(rules, table, hands, number=number, opener=opener)
    while not position.is_over:
        view = View.of(position, rules, sheet.totals)
        position = position.after(bots[position.seat - 1](view, random) if view.legal_moves else None)
    return RoundReport(number=number, opener=position.opener, deal=hands, moves=position.turns)
