import asyncio

import httpx
from starlette.responses import PlainTextResponse

from cellmend.review.guard import HOST, AccessGuard, AccessKeys


def ask(guard, address, **headers):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(guard), follow_redirects=True)
    return asyncio.run(client.get(address, headers=headers))


def test_the_ticket_leads_to_the_token_once_and_only_from_this_computers_own_name():
    keys = AccessKeys(8123)
    guard, address = AccessGuard(PlainTextResponse("in"), keys), keys.address(keys.ticket)
    assert ask(guard, address, host="shop.test").status_code == 403
    first = ask(guard, address)
    assert (first.text, first.url) == ("in", keys.address(keys.token))
    assert ask(guard, address).status_code == 403


def test_the_default_port_is_not_expected_in_the_host_or_the_origin():
    keys = AccessKeys(80)
    guard = AccessGuard(PlainTextResponse("in"), keys)
    assert ask(guard, keys.address(keys.token), host=HOST, origin=f"http://{HOST}").text == "in"
