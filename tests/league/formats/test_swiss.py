from random import Random

import pytest

from league.formats.history import History
from league.formats.swiss import opening_order, swiss


def draw(night, **options):
    return swiss(night.ranked, night.wins, night.history, **options)


def faults(night, seating, clubs):
    """Rematches, clubmates meeting, and gaps in record. A bye is a meeting with somebody just below the last."""
    pairs = [two for two in seating if len(two) == 2]
    below = min(night.wins[entrant] for entrant in night.present) - 1
    return (
        sum(night.times_opposed(*two) for two in pairs),
        sum(one in clubs and clubs[one] == clubs.get(other) for one, other in pairs),
        sum((night.wins[one] - (night.wins[other[0]] if other else below)) ** 2 for one, *other in seating),
    )


def test_every_field_plays_to_the_end_with_fair_byes_while_entrants_come_and_go(event):
    for size in range(2, 66):
        night = event(size)
        for number in range(7):
            plan = draw(night)
            assert sum(len(pairing.sides) == 1 for pairing in plan) == len(night.present) % 2
            for pairing in plan[: len(night.present) // 2]:
                assert pairing.repeats == bool(night.times_opposed(*pairing.entrants))
                # Dirac: whoever has yet to meet half of the field can always be given a stranger.
                assert not pairing.repeats or number >= len(night.present) // 2 - 1
            night.play(plan)
            night.come_and_go(2)


@pytest.mark.parametrize("size", range(2, 11))
def test_a_draw_has_the_fewest_rematches_then_clubmates_then_the_closest_records(event, seatings, size):
    for seed in range(4):
        night = event(size, seed)
        clubs = {entrant: night.random.choice("AB") for entrant in night.present[1:]} if seed % 2 else {}
        for _ in range(size + 1):
            count, plan = len(night.present), draw(night, clubs=clubs)
            best = min(
                faults(night, seating, clubs)
                for seating in seatings(night.present, [2] * (count // 2) + [1] * (count % 2))
                if night.is_fair([table[0] for table in seating if len(table) == 1])
            )
            assert faults(night, [pairing.entrants for pairing in plan], clubs) == best
            night.play(plan)
            night.come_and_go(2)


@pytest.mark.parametrize("size", [3, 5, 9, 15])
def test_nobody_has_a_second_bye_before_everyone_has_had_one(event, size):
    night = event(size)
    for turn in (1, 2):
        for _ in range(size):
            night.play(draw(night))
        assert night.byes == dict.fromkeys(night.present, turn)


def test_six_pairs_who_have_met_across_two_threes_need_exactly_one_marked_rematch():
    history = History([[one], [other]] for one in (1, 2, 3) for other in (4, 5, 6))
    plan = swiss([1, 2, 3, 4, 5, 6], {}, history)
    assert [(pairing.entrants, pairing.repeats) for pairing in plan] == [
        ([1, 2], False),
        ([3, 4], True),
        ([5, 6], False),
    ]


def test_a_leader_who_has_met_all_but_the_last_of_a_large_field_meets_the_last():
    plan = swiss(range(1, 151), {}, History([[1], [other]] for other in range(2, 150)))
    assert plan[0].entrants == [1, 150]
    assert not any(pairing.repeats for pairing in plan)


def test_a_large_field_meets_on_the_same_record_with_no_rematch(event):
    night = event(256)
    for _ in range(8):
        plan = draw(night)
        assert faults(night, [pairing.entrants for pairing in plan], {}) == (0, 0, 0)
        night.play(plan)


@pytest.mark.parametrize(("size", "members", "forced"), [(16, 8, 0), (16, 11, 3), (17, 9, 0), (120, 60, 0)])
def test_clubmates_meet_only_when_there_is_nobody_else(size, members, forced):
    plan = swiss(range(1, size + 1), {}, History(), clubs=dict.fromkeys(range(1, members + 1), "Doble Seis"))
    assert sum(len(pairing.sides) == 2 and max(pairing.entrants) <= members for pairing in plan) == forced


def test_entrants_without_a_club_are_not_clubmates():
    plan = swiss([1, 2, 3, 4], {}, History(), clubs={1: "", 2: "", 3: "A", 4: "B"})
    assert [pairing.entrants for pairing in plan] == [[1, 2], [3, 4]]


def test_the_top_half_meets_the_bottom_in_the_first_draw_and_the_last_seed_rests():
    field = range(1, 8)
    plan = swiss(opening_order(field, field, 0), {}, History())
    assert [pairing.entrants for pairing in plan] == [[1, 4], [2, 5], [3, 6], [7]]


def test_parting_clubmates_does_not_make_the_top_seeds_meet_in_the_first_draw():
    field = range(1, 9)
    plan = swiss(opening_order(field, field, 0), {}, History(), clubs={1: "A", 5: "A"})
    assert sorted(sorted(pairing.entrants) for pairing in plan) == [[1, 6], [2, 5], [3, 7], [4, 8]]


def test_the_same_seed_gives_the_same_first_draw_and_only_the_unseeded_go_by_lot():
    field = Random(0).sample(range(1, 21), 20)
    one, again, other = (opening_order(field, field[:3], seed) for seed in (1, 1, 2))
    assert one == again != other
    assert one[:6:2] == other[:6:2] == field[:3]
