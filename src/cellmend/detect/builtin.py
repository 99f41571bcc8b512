"""The detectors that ship with cellmend."""

from cellmend.detect.protocol import Detector

# They run in this order. A check of values sees the sure changes of those before it.
DETECTORS: tuple[Detector, ...] = ()
