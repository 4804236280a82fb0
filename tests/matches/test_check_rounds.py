import json

import pytest
from django.core.management import CommandError, call_command

GOOD = '{"pips": [0, 11, 4, 6], "out": 1}'
ANSWER = {"ok": True, "winner": 1, "points": 21, "ending": "domino"}


@pytest.fixture
def check(tmp_path, capsys):
    def run(content):
        (tmp_path / "rounds").write_bytes(content)
        try:
            code = call_command("check_rounds", str(tmp_path / "rounds")) or 0
        except SystemExit as stop:
            code = stop.code
        return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_file_is_read_however_it_was_saved(check, encoding, end):
    assert check(f"{GOOD}{end}{end}{GOOD}".encode(encoding)) == (0, [ANSWER, ANSWER])


@pytest.mark.parametrize("bad", [b"{oops", b"[" * 100_000, b"9" * 5000, b"\xff\x00\x01", b"[]", b'{"points": NaN}'])
def test_bad_line_is_refused_and_the_rest_go_on(check, bad):
    code, answers = check(b"\n".join([GOOD.encode(), bad, GOOD.encode()]))
    assert (code, [said["ok"] for said in answers]) == (1, [True, False, True])


def test_missing_file_gets_one_clear_line():
    with pytest.raises(CommandError, match=r"Can't read nowhere\.jsonl: No such file"):
        call_command("check_rounds", "nowhere.jsonl")
