import warnings

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from cellmend.ml.threads import in_threads


def test_a_forest_that_finds_the_filters_emptied_by_another_says_nothing(recwarn):
    def job(_):
        warnings.resetwarnings()
        RandomForestClassifier(3).fit(np.eye(4), [0, 1, 0, 1])
        warnings.warn("the classifier's own warning", stacklevel=1)

    filters = list(warnings.filters)
    in_threads(job, [0], n_jobs=1)
    assert [str(each.message) for each in recwarn] == ["the classifier's own warning"]
    assert warnings.filters == filters
