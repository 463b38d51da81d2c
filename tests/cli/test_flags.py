import pytest
from typer.main import get_command

from balance.cli import app

HUGE = "9" * 30


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        *(
            (f"{command} --trials {count}", "1,000,000,000")
            for command in ("odds", "clues", "report", "try sum>3 --dice 1")
            for count in (1_000_000_001, HUGE)
        ),
        *(
            (f"{command} --games {count}", "100,000,000")
            for command in ("simulate", "report", "tune --out new.csv")
            for count in (100_000_001, HUGE)
        ),
    ],
)
def test_past_a_limit_it_is_named(here, line, limit):
    code, out, err = here(line)
    assert (code, out) == (2, "")
    assert limit in err


ODD = ("", "-1", HUGE, "nan", "²", "5..1", "x" * 300 + ".csv", ".", "tasks.csv/x.csv")
QUICK = {
    "report": "report tasks.csv --trials 0 --games 0 --formats csv",
    "try": "try sum>=10 --dice 2 --trials 10",
    "advise": "advise tasks.csv --card six --throw 3",
    "tune": "tune tasks.csv --out new.csv --games 0 --force",
    "check": "check tasks.csv --update",
}


@pytest.mark.parametrize("command", QUICK)
def test_an_odd_value_gives_a_result_or_a_message(here, command):
    assert here(QUICK[command])[0] == 0
    flags = [each.opts[0] for each in get_command(app).commands[command].params]
    for flag in flags:
        for value in ODD if flag.startswith("--") else ():
            code, _, err = here(QUICK[command], flag, value)
            assert code == 0 or (code == 2 and err), (flag, value)


def test_a_link_that_leads_to_itself(here, desk):
    (desk / "loop").symlink_to("loop")
    code, _, err = here("check tasks.csv --baseline loop")
    assert code == 2
    assert "loop" in err
    assert here("check tasks.csv --update --baseline loop")[0] in (0, 2)  # by Python's version
