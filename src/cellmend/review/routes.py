"""What each address of the review gives or does."""

import threading
from collections.abc import Callable
from importlib.resources import files
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from cellmend.errors import InputError
from cellmend.report import environment
from cellmend.review.answers import Correct, Decide, Draw, Predictor, Teach, Threshold
from cellmend.review.desk import Review, StaleError
from cellmend.review.export import Export, Invocation, export
from cellmend.review.snapshot import HIGHEST, LOWEST
from cellmend.review.spotcheck import SAMPLE
from cellmend.review.views import VIEWS, Address, link

ANSWERS = {
    "teach": Teach,
    "correct": Correct,
    "decide": Decide,
    "threshold": Threshold,
    "draw": Draw,
    "judge": Predictor,
}
# Every file that is served, by its address: its type, and the parts that it is joined from.
ASSETS = {
    "page.css": ("text/css", "report/templates/style.css", "review/static/page.css"),
    "page.js": ("text/javascript", "review/static/page.js", "review/static/controls.js"),
}


def routes(review: Review, invocation: Invocation, token: str) -> FastAPI:
    app, templates = FastAPI(openapi_url=None), environment("cellmend.review")
    pages = {name: templates.get_template(f"{name}.html") for name in VIEWS}  # Compiled now, so that no click waits.
    exports: list[Export] = []
    exporting = threading.Lock()
    fixed = {"review": review, "names": review.scan.names, "invocation": invocation, "exports": exports, "link": link}
    fixed |= {"views": VIEWS, "lowest": LOWEST, "highest": HIGHEST, "sample": SAMPLE}

    @app.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> Response:
        return _message(str(error), 409 if isinstance(error, StaleError) else 400)

    @app.exception_handler(RequestValidationError)
    def misread(request: Request, error: RequestValidationError) -> Response:
        return _message("the request could not be read; reload the page", 400)

    @app.get("/")
    def shell() -> Response:
        return HTMLResponse(templates.get_template("shell.html").render(token=token, name=review.now.subject.name))

    @app.get("/static/{name}")
    def asset(name: str) -> Response:
        if name not in ASSETS:
            raise HTTPException(404)
        kind, *parts = ASSETS[name]
        return Response(b"\n".join(files("cellmend").joinpath(part).read_bytes() for part in parts), media_type=kind)

    @app.get("/view/{name}")
    def view(name: str, address: Annotated[Address, Depends()]) -> Response:
        if name not in VIEWS:
            raise HTTPException(404)
        now = review.fresh() if name == "teach" else review.now
        context = VIEWS[name](review, now, address)
        return HTMLResponse(pages[name].render(fixed | context, view=name, now=now, address=address))

    @app.get("/version")
    async def version() -> int:
        return review.now.version

    for name, answer in ANSWERS.items():
        app.post(f"/{name}")(_recorder(review, answer))

    @app.post("/undo")
    def undo(number: Annotated[int, Body()], undone: Annotated[bool, Body()]) -> Response:
        return _message(f"{'Undone' if undone else 'Done again'}: {review.mark(number, undone).step.summary}")

    @app.post("/export")
    def write() -> Response:
        with exporting:
            exports.append(export(review.caught_up(), review.folder, invocation))
            return _message(f"Exported to {exports[-1].folder}")

    return app


def _recorder(review: Review, kind: Any) -> Callable[..., Response]:
    """FastAPI reads the request's body into the class that annotates the parameter."""

    def record(answer: kind) -> Response:
        return _message(review.record(answer.step(review)).step.summary)

    return record


def _message(text: str, status: int = 200) -> Response:
    return JSONResponse({"message": text}, status)
