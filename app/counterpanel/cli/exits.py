"""Exit codes. Scripts depend on them."""

PASSED = 0
COULD_NOT_FINISH = 1
WRONG_INPUT = 2
DID_NOT_PASS = 3
INTERRUPTED = 130
