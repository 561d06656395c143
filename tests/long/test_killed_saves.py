"""The kill test of tests/e2e/test_saves.py, at length."""

import test_saves


class Killing(test_saves.Killing):
    ROUNDS = 500
