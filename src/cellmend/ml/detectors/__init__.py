"""The detector library."""

from functools import partial

from cellmend.ml.detectors.codes import fit_codes, fit_zeros
from cellmend.ml.detectors.contradiction import Contradicted
from cellmend.ml.detectors.embedding import fit_text_anomalies
from cellmend.ml.detectors.findings import Findings
from cellmend.ml.detectors.found import Detector, Flagged, Found, Predicate
from cellmend.ml.detectors.isodetect import fit_outliers
from cellmend.ml.detectors.parsing import missing, mistyped, stateless
from cellmend.ml.detectors.slips import Slips
from cellmend.ml.detectors.spelling import Misspelt, MisspeltLabels

__all__ = ["DETECTORS", "Detector", "Flagged", "Found", "Predicate"]

_FILLS = Detector.repairs
_MENDS = ("suggested", *_FILLS)

DETECTORS = (
    Detector("missing", "missing", partial(stateless, missing)),
    Detector("type", "of the wrong type", partial(stateless, mistyped), _MENDS),
    Detector("code", "a code for no value", fit_codes),
    Detector("zero", "zero", fit_zeros),
    Detector("unit", "in the wrong unit", Slips.fit, _MENDS),
    Detector("spelling", "misspelt", Misspelt.fit, _MENDS),
    Detector("label", "misspelt", MisspeltLabels.fit, ("suggested", "discard"), reads_labels=True),
    Detector("outlier", "an outlier", fit_outliers, ("clip", *_FILLS)),
    Detector("word2vec", "out of place in its row", fit_text_anomalies, ("mode", "discard", "predicted", "default")),
    Detector("contradicted", "contradicted by similar rows", Contradicted.fit, ("discard",), reads_labels=True),
    Detector("cellmend", "wrong by cellmend's findings", Findings.fit, _MENDS),
)
