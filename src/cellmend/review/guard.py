"""Keep other programs, other users and other web pages away from the user's table."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
# No inline script or style runs, so even markup that slipped past the templates could do nothing.
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    """The token travels in each address. A cookie would be sent to every other server on this computer."""

    app: ASGIApp
    token: str
    port: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the whole address that `cellmend review` printed.\n", 403)
        await (self.app if self._admits(HTTPConnection(scope)) else refusal)(scope, receive, send_with_headers)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host")
        return (
            host in (f"{HOST}:{self.port}", f"localhost:{self.port}")
            and request.headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(request.query_params.get("token", "").encode(), self.token.encode())
        )
