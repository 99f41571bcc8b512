"""The detector library."""

from functools import partial

from cellmend.ml.detectors.contradiction import Contradicted
from cellmend.ml.detectors.detection import Detection, DetectorGenerator, Flagged, Predicate
from cellmend.ml.detectors.embedding import fit_text_anomalies
from cellmend.ml.detectors.findings import EngineFindings, MisspeltLabels
from cellmend.ml.detectors.isodetect import fit_outliers
from cellmend.ml.detectors.parsing import missing, mistyped, stateless
from cellmend.ml.detectors.zeros import Zeros

__all__ = ["DETECTORS", "Detection", "DetectorGenerator", "Flagged", "Predicate"]

_FILLS = DetectorGenerator.repairs
_MENDS = ("suggested", *_FILLS)

DETECTORS = (
    DetectorGenerator("missing", "missing", partial(stateless, missing)),
    DetectorGenerator("type", "of the wrong type", partial(stateless, mistyped), _MENDS),
    DetectorGenerator("code", "a code for no value", EngineFindings.fit),
    DetectorGenerator("zero", "zero", Zeros.fit),
    DetectorGenerator("unit", "in the wrong unit", EngineFindings.fit, _MENDS),
    DetectorGenerator("spelling", "misspelt", EngineFindings.fit, _MENDS),
    DetectorGenerator("label", "misspelt", MisspeltLabels.fit, ("suggested", "discard"), reads_labels=True),
    DetectorGenerator("outlier", "an outlier", fit_outliers, ("clip", *_FILLS)),
    DetectorGenerator(
        "word2vec", "out of place in its row", fit_text_anomalies, ("mode", "discard", "predicted", "default")
    ),
    DetectorGenerator(
        "contradicted", "contradicted by similar rows", Contradicted.fit, ("discard",), reads_labels=True
    ),
    DetectorGenerator("cellmend", "wrong by cellmend's findings", EngineFindings.fit, _MENDS),
)
