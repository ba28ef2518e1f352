"""The Python half of the runner. It answers what only Dagster knows, and decides nothing."""

import sys

from daglens_worker.server import serve

# The user's modules must not find ours beside theirs.
sys.path.pop(0)
serve()
