"""What a function does wrong in general, when one of its results breaks a rule for splits."""

from grovekit.compare import Finding

STOPS_EARLY = Finding("stops_early", "no split is made although an admissible one gains enough")
GAINS_TOO_LITTLE = Finding("gains_too_little", "a split is made although none gains enough")
TOO_DEEP = Finding("too_deep", "a node at the depth limit is split")
SMALL_SIDE = Finding("small_side", "a split is made that leaves a side with too few rows")
OTHER_FEATURE = Finding("other_feature", "a split names a feature that was not to be searched")
NOT_A_CANDIDATE = Finding("not_a_candidate", "a threshold is used that is not among the candidates")
NOT_THE_BEST = Finding("not_the_best", "the split that you choose is admissible, but not the best")
