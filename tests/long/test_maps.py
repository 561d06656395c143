import support
import tiled_corpus


@support.needs_corpus
class LargeMaps(support.Case):
    def test_each_matches_what_tiled_draws(self):
        for row in tiled_corpus.maps(large=True):
            with self.subTest(row["map"]):
                tiled_corpus.check(self, row)

    def test_the_small_ones_match_with_gl_too(self):
        for row in tiled_corpus.maps(large=False):
            with self.subTest(row["map"]):
                tiled_corpus.check(self, row, "gl")
