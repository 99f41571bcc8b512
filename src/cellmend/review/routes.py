"""What each address of the review gives or does."""

import threading
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from cellmend.errors import InputError
from cellmend.report import SECTIONS, environment
from cellmend.report.marks import sentence
from cellmend.review.cell_answers import CellAnswer, RowAnswer, SpotAnswer
from cellmend.review.export import FILES, Invocation, export, write_file
from cellmend.review.fix_answers import FixesAnswer, PartAnswer
from cellmend.review.session import HIGHEST, LOWEST, Session, StaleError
from cellmend.review.settings import SpotDraw, ThresholdChoice, TypeChoice
from cellmend.review.spotcheck import SAMPLE
from cellmend.review.views import VIEWS, ViewAddress, link, link_to
from cellmend.wording import counted

ANSWERS = {
    "answer": FixesAnswer,
    "part": PartAnswer,
    "teach": RowAnswer,
    "correct": CellAnswer,
    "judge": SpotAnswer,
    "threshold": ThresholdChoice,
    "type": TypeChoice,
    "draw": SpotDraw,
}
# Every file that is served, by its address: its type, and the parts that it is joined from.
ASSETS = {
    "page.css": ("text/css", "report/templates/style.css", "review/static/page.css"),
    "page.js": ("text/javascript", *(f"review/static/{name}.js" for name in ("page", "teach", "controls"))),
}


def routes(session: Session, invocation: Invocation, token: str) -> FastAPI:
    app, templates = FastAPI(openapi_url=None), environment("cellmend.review")
    pages = {name: templates.get_template(f"{name}.html") for name in VIEWS}  # Compiled now, so that no click waits.
    exporting = threading.Lock()
    fixed = {"session": session, "names": session.scan.names, "invocation": invocation, "link": link}
    fixed |= {"views": VIEWS, "sections": SECTIONS, "lowest": LOWEST, "highest": HIGHEST, "sample": SAMPLE}

    @app.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> Response:
        return _message(str(error), 409 if isinstance(error, StaleError) else 400)

    @app.exception_handler(RequestValidationError)
    def misread(request: Request, error: RequestValidationError) -> Response:
        return _message("the request could not be read; reload the page", 400)

    @app.get("/")
    def shell() -> Response:
        return HTMLResponse(templates.get_template("shell.html").render(token=token, name=session.scan.source.title))

    @app.get("/static/{name}")
    def asset(name: str) -> Response:
        if name not in ASSETS:
            raise HTTPException(404)
        kind, *parts = ASSETS[name]
        return Response(b"\n".join(files("cellmend").joinpath(part).read_bytes() for part in parts), media_type=kind)

    @app.get("/view/{name}")
    def view(name: str, address: Annotated[ViewAddress, Depends()], tab: str = "") -> Response:
        if name not in VIEWS:
            raise HTTPException(404)
        now = session.showing()
        context = VIEWS[name](session, now, address)
        return HTMLResponse(pages[name].render(fixed | context, view=name, now=now, address=address, tab=tab))

    @app.get("/version")
    async def version() -> int:
        return session.now.version

    for name, answer in ANSWERS.items():
        app.post(f"/{name}")(_recorder(session, answer))

    @app.post("/undo")
    def undo(number: Annotated[int, Body()], undone: Annotated[bool, Body()]) -> Response:
        entry, changed = session.mark(number, undone)
        told = f"{'Undone' if undone else 'Redone'}: {entry.step.summary}. {_effect(changed)}"
        return _message(told, back=link_to(entry) if undone else "")

    @app.get("/download/{kind}")
    def download(kind: str) -> Response:
        if kind not in FILES:
            raise HTTPException(404)
        now = session.caught_up() if FILES[kind].needs_model else session.now
        with exporting, TemporaryDirectory() as folder:
            write_file(now, kind, path := Path(folder, invocation.file_name(kind)))
            notes = now.result.conversion.notes if kind == "typed" else ()
            headers = {"Cellmend-Notes": quote(sentence("; ".join(notes), 600))}
            return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")

    @app.post("/export")
    def write() -> Response:
        with exporting:
            session.exported(made := export(session.caught_up(), session.folder, invocation))
            return _message(f"Saved in {made.folder}")

    return app


def _recorder(session: Session, kind: Any) -> Callable[..., Response]:
    """FastAPI reads the request's body into the class that annotates the parameter."""

    def record(answer: kind, version: int, tab: str = "") -> Response:
        entry, changed = session.take(answer, version, tab)
        return _message(f"{entry.step.summary}. {_effect(changed)}")

    return record


def _effect(changed: int) -> str:
    return f"{counted(changed, 'cell') if changed else 'No cell'} changed."


def _message(text: str, status: int = 200, back: str = "") -> Response:
    return JSONResponse({"message": sentence(text, 1_000), "back": back}, status)
