"""The test of tests/e2e/test_failures.py, for every allocation and every file operation."""

import test_failures


class Failures(test_failures.Failures):
    def choose(self, calls):
        return calls
