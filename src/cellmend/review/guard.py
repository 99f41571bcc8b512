"""Keep other programs, other users and other web pages away from the user's table."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
HEADERS = {
    # No inline script or style runs, so even markup that slipped past the templates could do nothing.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer" some browsers give the page's own answers the Origin "null", which is refused.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class AccessKeys:
    """The `token` travels in each address, as a cookie would be sent to every other server on this computer.

    Other users can read a browser's command line. So a browser is started with the `ticket`, which works once.
    """

    port: int
    token: str = field(default_factory=secrets.token_urlsafe)
    ticket: str = field(default_factory=secrets.token_urlsafe)

    def address(self, key: str) -> str:
        return f"http://{HOST}:{self.port}/?token={key}"


@dataclass
class AccessGuard:
    app: ASGIApp
    keys: AccessKeys
    ticket_used: bool = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._answerer(HTTPConnection(scope))(scope, receive, send_with_headers)

    def _answerer(self, request: HTTPConnection) -> ASGIApp:
        host, key = request.headers.get("host"), request.query_params.get("token", "").encode()
        # Browsers leave the default port out of both headers.
        hosts = [f"{name}:{self.keys.port}".removesuffix(":80") for name in (HOST, "localhost")]
        if host in hosts and request.headers.get("origin") in (None, f"http://{host}"):
            if secrets.compare_digest(key, self.keys.token.encode()):
                return self.app
            if secrets.compare_digest(key, self.keys.ticket.encode()) and not self.ticket_used:
                self.ticket_used = True
                return RedirectResponse(self.keys.address(self.keys.token))
        return PlainTextResponse("Open the whole address that `cellmend review` printed.\n", 403)
