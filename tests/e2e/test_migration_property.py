"""Random structs and edits, built by gcc and clang, against an independent model."""

import itertools
import random

import migrating
import struct_model

COMPILERS = list(itertools.product(("gcc", "clang"), repeat=2))


class RandomEdits(migrating.Case):
    seeds = range(8)

    def test_every_value_becomes_what_the_model_says(self):
        checked = 0
        for seed in self.seeds:
            with self.subTest(seed=seed):
                old, new, count = struct_model.sources(random.Random(seed))
                old_cc, new_cc = COMPILERS[seed % 4]
                self.build_old(old, "-w", f"-gdwarf-{4 + seed // 4 % 2}", cc=old_cc)
                self.build_new(new, "-w", f"-gdwarf-{5 - seed // 4 % 2}", cc=new_cc)
                self.assert_checked(self.reload())
                self.assert_checked(self.load())
                checked += count
        self.assertGreater(checked, 50 * len(self.seeds))
