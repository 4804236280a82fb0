ROUND = {"number": 1, "opener": 1, "pips": [0, 11, 4, 6], "out": 1}


def test_round_counts_once_and_another_under_its_number_conflicts(api, match):
    address = f"matches/{match.pk}/rounds/"
    assert api.post(address, ROUND)["points"] == 21
    api.post(address, ROUND, status=200)
    api.post(address, {**ROUND, "pips": [0, 11, 4, 7]}, status=409)
    shown = api.get(f"matches/{match.pk}/")
    assert ([side["points"] for side in shown["sides"]], len(shown["rounds"]), shown["next_opener"]) == ([21, 0], 1, 2)


def test_miscounted_round_is_refused_with_the_reason(api, match):
    [error] = api.post(f"matches/{match.pk}/rounds/", {**ROUND, "points": 17}, status=400)["errors"]
    assert (error["code"], error["field"]) == ("points_mismatch", "points")


def test_report_cannot_bring_other_rules(api, match):
    api.post(f"matches/{match.pk}/rounds/", {**ROUND, "rules": "latin"}, status=400)
    api.post(f"matches/{match.pk}/rounds/", {**ROUND, "rules": "express", "players": 4, "pairs": True})


def test_result_sent_with_a_token_is_confirmed_and_no_round_follows(api, match):
    said = api.post(f"matches/{match.pk}/rounds/", {"winner": 2, "points": 120})
    assert (said["match"]["status"], said["match"]["winner"], len(said["warnings"])) == ("finished", 2, 1)
    api.post(f"matches/{match.pk}/rounds/", {"winner": 1, "points": 20}, status=409)


def test_corrections_stay_in_the_history(api, match):
    base = f"matches/{match.pk}"
    api.post(f"{base}/rounds/", ROUND)
    api.put(f"{base}/rounds/1/", {"winner": 2, "points": 30}, status=400)
    assert api.put(f"{base}/rounds/1/", {"winner": 2, "points": 30, "reason": "misheard"})["sides"][1]["points"] == 30
    assert api.post(f"{base}/rounds/1/void/", {"reason": "misdeal"}, status=200)["rounds"] == []
    history = api.get(f"{base}/history/")["results"]
    assert [(one["reason"], one["author"]) for one in history] == [
        ("", "script"),
        ("misheard", "script"),
        ("misdeal", "script"),
    ]


def test_correction_says_first_what_it_would_discard(api, night):
    cup = night()
    cup.play_out()
    address, reverse = f"matches/{cup.match(1, 4).pk}/totals/", {"points": [0, 100], "reason": "swapped"}
    api.post(address, reverse, status=409)
    effect = api.post(address, {**reverse, "preview": True}, status=200)["effect"]
    assert (effect["discarded"], cup.status) == ([cup.match(1, 2).leg.fixture_id], "finished")
    api.post(address, {**reverse, "discard_played": True})
    assert cup.fixtures(state="playing") == [(4, 2)]


def test_link_is_for_the_clubs_own_token_and_can_be_replaced(api, other_api, public_api, client, match):
    for stranger in (other_api, public_api):
        assert "link" not in stranger.get(f"matches/{match.pk}/")["sides"][0]
    old = api.get(f"matches/{match.pk}/")["sides"][0]["link"]
    new = api.post(f"matches/{match.pk}/new_link/", {"side": 1}, status=200)["sides"][0]["link"]
    assert [client.get(link).status_code for link in (old, new)] == [410, 200]


def test_report_can_be_checked_without_being_stored(public_api):
    assert public_api.post("rounds/check/", ROUND, status=200) == {
        "ok": True,
        "winner": 1,
        "points": 21,
        "ending": "domino",
    }
    assert public_api.post("rounds/check/", {**ROUND, "points": 17}, status=400)["ok"] is False
