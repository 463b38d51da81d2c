import signal
import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest

from balance.errors import BalanceError
from balance.project.project import Project
from balance.studio.app import serve
from tests.studio.running import Running

DECK = "name,chips,dice,goal\nSecret,1,2,sum >= 7\n"


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    (folder / "deck.csv").write_text(DECK)
    running = Running(folder, "deck.csv")
    yield running
    running.stop()


def test_the_printed_address_opens_it_and_leaves_a_cookie(studio):
    assert studio.address.startswith("http://127.0.0.1:")
    status, headers, _ = studio.get(f"/?token={studio.token}", Cookie="")
    assert status == 200
    assert headers["Set-Cookie"] == f"{studio.cookie}; Path=/; HttpOnly; SameSite=Strict"
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    own = f"localhost:{studio.port}"
    assert studio.get("/", Host=own, Origin=f"http://{own}")[0] == 200


@pytest.mark.parametrize("path", ["/", "/card", "/events", "/static/studio.js", "/nothing"])
def test_every_address_wants_the_token_and_its_own_host_and_origin(studio, path):
    signed = f"{path}?token={studio.token}"
    for asked, headers in [
        (path, {"Cookie": ""}),
        (f"{path}?token=%C3%A4", {"Cookie": studio.cookie[:-1]}),
        (path, {"Sec_Fetch_Site": "same-site"}),
        (signed, {"Host": f"example.org:{studio.port}"}),
        (signed, {"Host": "127.0.0.1:1"}),
        (signed, {"Origin": "http://127.0.0.1:1"}),
        (signed, {"Origin": "null"}),
    ]:
        status, answer, body = studio.get(asked, **headers)
        assert (status, answer["Set-Cookie"]) == (403, None)
        assert body.startswith(b"This address does not open the studio.")


@pytest.mark.parametrize(
    "path", ["/deck.csv", "/static/deck.csv", "/static/../app.py", "/static/..%2Fapp.py"]
)
def test_no_file_is_served_by_its_path(studio, path):
    status, _, body = studio.get(path)
    assert status == 404
    assert b"no such page" in body


@pytest.mark.parametrize(
    ("header", "sent", "status"),
    [
        (("Content-Length", "1000000"), b" " * 1_000_000, 422),
        (("Content-Length", "1000001"), b"", 413),
        (("Transfer-Encoding", "chunked"), (b"186a0\r\n" + b" " * 100_000 + b"\r\n") * 11, 413),
    ],
    ids=["at the limit", "announced", "chunked"],
)
def test_a_request_past_1_mb_is_refused_before_its_end(studio, header, sent, status):
    with closing(HTTPConnection("127.0.0.1", studio.port, timeout=60)) as connection:
        connection.putrequest("POST", "/reader/round")
        connection.putheader("Cookie", studio.cookie)
        connection.putheader(*header)
        connection.endheaders(sent)
        assert connection.getresponse().status == status


def test_the_language_is_the_readers(studio):
    assert "gibt es im Studio nicht" in studio.get("/nothing?lang=de")[2].decode()
    kept = f"{studio.cookie}; balance-lang-{studio.port}=de"
    assert "gibt es im Studio nicht" in studio.get("/nothing", Cookie=kept)[2].decode()


def test_a_taken_port_and_a_mistyped_deck_get_plain_messages(tmp_path):
    quiet = {"browser": False, "show": pytest.fail, "tell": pytest.fail}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BalanceError, match=f"port {port} is taken"):
            serve(Project(), port=port, **quiet)
    with pytest.raises(BalanceError, match=r"dekc\.csv"):
        serve(Project(), [tmp_path / "dekc.csv"], **quiet)


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 0), (signal.SIGKILL, -9)])
def test_no_process_is_left_even_with_a_page_open(tmp_path, how, status):
    (tmp_path / "deck.csv").write_text(DECK)
    studio = Running(tmp_path, "deck.csv")
    try:
        events = studio.ask("/events").getresponse()
        assert events.readline().startswith(b"data")
        assert studio.get("/")[0] == 200
    finally:
        said = studio.stop(how)
    assert studio.process.returncode == status
    assert said.splitlines()[1:] == []
