"""The main thread's share of loading, in its own processor time."""

import unittest

import support
import test_assets


@unittest.skipIf(support.SANITIZER, "a sanitizer slows it down")
class Flood(test_assets.FloodCase):
    def test_200_large_images_take_under_4_ms_of_any_frame(self):
        loaded, _, _, (request_ms, longest_ms) = self.flood(200, "--set", "modules.render=gl")
        print(f"requests {request_ms:.2f} ms, longest frame {longest_ms:.2f} ms")
        self.assertEqual(loaded, 200)
        self.assertLess(max(request_ms, longest_ms), 4)
