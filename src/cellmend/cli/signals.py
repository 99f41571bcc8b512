"""End on Ctrl-C, a polite kill or a closed terminal by unwinding, so that no temporary file stays behind."""

import signal
import sys
import threading
from types import FrameType

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
RETRY_SECONDS = 0.01  # Long enough for the callback that swallowed a signal to have returned.


class StopSignals:
    """`received` is the signal that asked the process to stop, whichever error a library has since made of it."""

    def __init__(self) -> None:
        self.received: int | None = None

    def install(self) -> None:
        for number in STOPS:
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._stop)
        sys.unraisablehook = self._raise_again

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self.received = number
        if number == signal.SIGINT:
            raise KeyboardInterrupt
        # A closed terminal sends two hang-ups, and the second must not cut the unwinding short.
        if not isinstance(sys.exception(), SystemExit):
            raise SystemExit(128 + number)

    def _raise_again(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Python prints and drops an exception in a finalizer, and every import runs one."""
        if self.received and isinstance(unraisable.exc_value, KeyboardInterrupt | SystemExit):
            threading.Timer(RETRY_SECONDS, signal.raise_signal, [self.received]).start()
        else:
            sys.__unraisablehook__(unraisable)
