import asyncio
import os
import signal
import socket
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from cellmend.review.guard import HOST
from cellmend.review.server import listen
from cellmend.review.views import VIEWS
from tests.orders import HEADER, orders, save


def connect(server):
    address = urlsplit(server.address)
    return httpx.Client(base_url=f"http://{address.netloc}", params=address.query, trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def client(serving, tmp_path_factory):
    with connect(serving(save(tmp_path_factory.mktemp("served") / "orders.csv", HEADER, orders()))) as client:
        yield client


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a priority")
def test_the_thread_that_learns_gives_way_to_those_that_answer(serving, tmp_path):
    server = serving(save(tmp_path / "orders.csv", HEADER, orders()))
    with connect(server) as client:
        assert client.get("/view/table").status_code == 200
    learner = server.process.pid
    threads = {int(thread.name) for thread in Path(f"/proc/{learner}/task").iterdir()} - {learner}
    assert os.getpriority(os.PRIO_PROCESS, learner) > os.nice(0)
    assert os.getpriority(os.PRIO_PROCESS, max(threads)) == os.nice(0)


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == HOST == "127.0.0.1"


def test_asyncio_sends_each_answer_without_waiting_for_an_acknowledgement():
    async def delay_is_off(listener):
        accepted = asyncio.Queue()
        async with await asyncio.start_server(lambda reader, writer: accepted.put_nowait(writer), sock=listener):
            with socket.create_connection(listener.getsockname()), closing(await accepted.get()) as writer:
                return writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(delay_is_off(listen(0)))


@pytest.mark.parametrize("path", ["/", "/view/table", "/static/page.js", "/download/table", "/version", "/nothing"])
@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_a_request_without_the_token_is_refused(client, path, token):
    assert client.get(path, params={"token": token}).status_code == 403


@pytest.mark.parametrize("header", [{"Host": "shop.test"}, {"Origin": "http://shop.test"}, {"Origin": "null"}])
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(client, header):
    version = client.get("/version").json()
    assert client.get("/view/table", headers=header).status_code == 403
    assert client.post("/threshold", json={"percent": 60}, headers=header).status_code == 403
    assert client.get("/version").json() == version


@pytest.mark.parametrize(
    "path", ["/orders.csv", "/static/orders.csv", "/view/shell", "/download/steps", "/docs", "/openapi.json"]
)
def test_it_serves_no_file_but_its_own(client, path):
    assert client.get(path).status_code == 404


def test_pages_may_load_nothing_from_elsewhere_and_are_not_cached(client):
    headers = client.get("/").headers
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert headers["cache-control"] == "no-store"
    assert headers["referrer-policy"] == "same-origin"


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("/correct", {"row": 200, "column": 0, "text": "x"}, "row 200"),
        ("/correct", {"row": 10**30, "column": 0, "text": "x"}, "not among"),
        ("/correct", {"row": 0, "column": -1, "text": "x"}, "column -1"),
        ("/correct", {"row": 0, "column": 2, "text": "?"}, "not sure"),
        ("/teach", {"row": "first"}, "could not be read"),
        ("/threshold", {"percent": 101}, "50 to 100"),
        ("/undo", {"number": 99, "undone": True}, "no step 99"),
        ("/answer", {"keys": ["open/nothing"], "choice": "accept"}, "not on the page"),
        (
            "/part",
            {"key": "open/x", "row": 0, "column": "depot", "scope": "cell", "choice": "reject"},
            "not in this fix",
        ),
        ("/teach", {"row": -5, "truths": {}}, "not among"),
        ("/judge", {"row": 7, "column": 2, "choice": "accept"}, "not in the spot check"),
    ],
)
def test_a_bad_answer_is_refused_in_a_line_and_not_recorded(client, path, body, words):
    client.get("/view/fixes")
    assert client.post(path, json=body, params=dict(client.params) | {"version": 99}).is_client_error
    response = client.post(path, json=body, params=dict(client.params) | {"version": 0})
    assert response.is_client_error and words in response.json()["message"]
    assert "No steps yet" in client.get("/view/history").text


def test_an_address_past_the_end_shows_the_end(client):
    far = dict(client.params) | {
        "at": 10**20,
        "cell": 99,
        "change": 99,
        "row": 10**20,
        "section": "none",
        "only": 99,
        "left": -4,
    }
    assert all(client.get(f"/view/{view}", params=far).is_success for view in VIEWS)
    assert "line 201" in client.get("/view/table", params=far).text


def test_a_table_with_no_rows_has_every_view_and_ctrl_c_ends_the_review(serving, tmp_path):
    server = serving(save(tmp_path / "empty.csv", HEADER, []))
    with connect(server) as client:
        assert all(client.get(f"/view/{view}").is_success for view in VIEWS)
        assert client.post("/export").is_success
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
