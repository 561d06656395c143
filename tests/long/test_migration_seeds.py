"""The migration property test, with many more seeds."""

import test_migration_property


class ManyRandomEdits(test_migration_property.RandomEdits):
    seeds = range(8, 200)
