"""The review over HTTP, on the loopback interface."""

import gc
import socket
import sys
import threading
from collections.abc import Callable
from importlib.resources import files
from typing import Annotated, Any
from urllib.parse import urlencode

import uvicorn
from fastapi import Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from cellmend.errors import InputError
from cellmend.report import environment
from cellmend.review.answers import Correct, Decide, Draw, Judge, Teach, Threshold
from cellmend.review.desk import Review, StaleError
from cellmend.review.export import Export, Invocation, export
from cellmend.review.guard import HOST, Guard
from cellmend.review.snapshot import HIGHEST, LOWEST
from cellmend.review.spotcheck import SAMPLE
from cellmend.review.views import VIEWS, Address

ANSWERS = {"teach": Teach, "correct": Correct, "decide": Decide, "threshold": Threshold, "draw": Draw, "judge": Judge}
# Every file that is served, by its address: its type, and the parts that it is joined from.
ASSETS = {
    "page.css": ("text/css", "report/templates/style.css", "review/static/page.css"),
    "page.js": ("text/javascript", "review/static/page.js", "review/static/controls.js"),
}
# A click gives up the interpreter at each of its many calls to polars, and waits this long to get it back from the
# thread that learns. At Python's own 5 ms those waits add up to a second.
SWITCH_SECONDS = 0.0001


def build(review: Review, invocation: Invocation, token: str, port: int) -> Guard:
    app, templates = FastAPI(openapi_url=None), environment("cellmend.review")
    for name in VIEWS:  # Compiled now, so that no first click waits for it.
        templates.get_template(f"{name}.html")
    exports: list[Export] = []
    exporting = threading.Lock()
    fixed = {"review": review, "names": review.scan.names, "invocation": invocation, "exports": exports, "link": _link}
    fixed |= {"lowest": LOWEST, "highest": HIGHEST, "sample": SAMPLE}

    @app.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> Response:
        return JSONResponse({"message": str(error)}, 409 if isinstance(error, StaleError) else 400)

    @app.exception_handler(RequestValidationError)
    def misread(request: Request, error: RequestValidationError) -> Response:
        return JSONResponse({"message": "the request could not be read; reload the page"}, 400)

    @app.get("/", response_class=HTMLResponse)
    def shell() -> str:
        return templates.get_template("shell.html").render(token=token, name=review.now.subject.name)

    @app.get("/static/{name}")
    def asset(name: str) -> Response:
        if name not in ASSETS:
            raise HTTPException(404)
        kind, *parts = ASSETS[name]
        return Response(b"\n".join(files("cellmend").joinpath(part).read_bytes() for part in parts), media_type=kind)

    @app.get("/view/{name}", response_class=HTMLResponse)
    def view(name: str, address: Annotated[Address, Depends()]) -> str:
        if name not in VIEWS:
            raise HTTPException(404)
        now = review.fresh() if name == "teach" else review.now
        context = VIEWS[name](review, now, address)
        return templates.get_template(f"{name}.html").render(fixed | context, view=name, now=now, address=address)

    @app.get("/version")
    async def version() -> int:
        return review.now.version

    for name, answer in ANSWERS.items():
        app.post(f"/{name}")(_recorder(review, answer))

    @app.post("/undo")
    def undo(number: Annotated[int, Body()], undone: Annotated[bool, Body()]) -> dict[str, str]:
        return {"message": f"{'Undone' if undone else 'Done again'}: {review.mark(number, undone).step.summary}"}

    @app.post("/export")
    def write() -> dict[str, str]:
        with exporting:
            exports.append(export(review.caught_up(), review.folder, invocation))
        return {"message": f"Exported to {exports[-1].folder}"}

    return Guard(app, token, port)


def _recorder(review: Review, kind: Any) -> Callable[..., dict[str, str]]:
    def record(answer: kind) -> dict[str, str]:
        return {"message": review.record(answer.step(review)).step.summary}

    return record


def _link(view: str, address: Address, **changes: Any) -> str:
    """The address of a view after some changes, without the parts that say nothing."""
    parts = {name: part for name, part in (vars(address) | changes).items() if part != getattr(Address, name)}
    return f"#{view}?{urlencode(parts)}"


def listen(port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError):
        raise InputError(f"port {port} is in use or not allowed; choose another, or leave out --port") from None


def serve(review: Review, app: Guard, listener: socket.socket) -> None:
    """Answer until the process is interrupted.

    Learning stays in this thread, where Ctrl+C can stop it and the memory that the first cleaning freed is used again.
    """
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()  # A full collection stops every thread, and need not go through the word lists again.
    # An access log would print the token.
    config = uvicorn.Config(
        app, log_level="error", access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    answering = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    answering.start()
    try:
        review.keep_learning()
    finally:
        review.close()
        server.should_exit = True
        answering.join()
