"""Run the review on the loopback interface."""

import gc
import os
import socket
import sys
import threading

import uvicorn

from cellmend.errors import InputError
from cellmend.profile.threads import sparing_a_core
from cellmend.review.export import Invocation
from cellmend.review.guard import HOST, AccessGuard, AccessKeys
from cellmend.review.routes import routes
from cellmend.review.session import Session

# How far the thread that learns gives way to clicks and to the browser. More would starve it beside another program.
NICENESS = 10


def listen(port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError):
        raise InputError(f"port {port} is in use or not allowed; choose another, or leave out --port") from None
    # asyncio turns off Nagle's algorithm only on sockets that name TCP. With it on, each answer waits for 40 ms.
    return socket.socket(proto=socket.IPPROTO_TCP, fileno=listener.detach())


def serve(session: Session, invocation: Invocation, keys: AccessKeys, listener: socket.socket) -> None:
    """Answer until the process is interrupted.

    Learning stays in this thread, where Ctrl+C can stop it and the memory that the first cleaning freed is used again.
    """
    app = AccessGuard(routes(session, invocation, keys.token), keys)
    gc.freeze()  # A full collection stops every thread, and need not go through the word lists again.
    # An access log would print the token, and a lifespan is where FastAPI would start to export it as telemetry.
    config = uvicorn.Config(
        app, log_level="error", access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    answering = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    answering.start()
    if sys.platform == "linux":  # Elsewhere this would slow the thread that answers too.
        os.nice(NICENESS)
    try:
        with sparing_a_core():
            session.keep_learning()
    finally:
        session.close()
        server.should_exit = True
        answering.join()
