"""The test of tests/e2e/test_failures.py, for every allocation and every file operation.

Under a sanitizer it is the first call from each place, and each place in one scenario only.
"""

import collections

import support
import test_failures


class Failures(test_failures.Failures):
    tried = collections.defaultdict(set)  # The places, for each way to fail.

    def choose(self, calls):
        if not support.SANITIZER:
            return calls
        fresh = [call for call in calls if call.occurrence == 1 and call.site not in self.places]
        self.places.update(call.site for call in fresh)
        return fresh

    def fail_in_turn(self, words, check=None, **variables):
        self.places = self.tried[tuple(variables)]
        ends = super().fail_in_turn(words, check, **variables)
        print(f"{self.id().split('.')[-1]}: {ends.total()} calls:", dict(ends), flush=True)
        self.assertLess(ends["never made"], 10 + ends.total() / 50)
