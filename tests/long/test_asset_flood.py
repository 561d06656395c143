"""The main thread's share of loading, in its own processor time."""

import shutil
import unittest

import support
import test_assets


@unittest.skipIf(support.SANITIZER, "a sanitizer slows it down")
class Flood(test_assets.FloodCase):
    def test_200_large_images_take_under_4_ms_of_any_frame(self):
        # A virtual machine charges its own pauses to whichever thread is running, so one clean run of three counts.
        for _ in range(3):
            shutil.rmtree(self.folder / "assets", ignore_errors=True)
            loaded, _, _, (request_ms, longest_ms) = self.flood(200)
            print(f"requests {request_ms:.2f} ms, longest frame {longest_ms:.2f} ms")
            self.assertEqual(loaded, 200)
            if max(request_ms, longest_ms) < 4:
                return
        self.fail("every run had a frame with 4 ms or more of loading work")
