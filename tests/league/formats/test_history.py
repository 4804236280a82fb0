from league.formats.history import History


def test_partners_opponents_and_byes_are_counted_apart():
    history = History([[[1, 2], [3, 4]], [[1, 3], [2, 4]], [[5]]])
    assert history.partners[1] == {2: 1, 3: 1}
    assert history.opponents[1] == {2: 1, 3: 1, 4: 2}
    assert history.byes == {5: 1}


def test_everybody_at_a_table_of_individuals_is_an_opponent():
    assert History([[[1], [2], [3]]]).opponents[3] == {1: 1, 2: 1}


def test_the_last_without_a_bye_must_rest_before_others_have_a_second():
    history = History([[[1]], [[2]], [[3]], [[3]]])
    assert history.due_a_bye([1, 2, 3, 4], 0) == ([], [])
    assert history.due_a_bye([1, 2, 3, 4], 1) == ([], [4])
    assert history.due_a_bye([1, 2, 3, 4], 2) == ([4], [1, 2])
