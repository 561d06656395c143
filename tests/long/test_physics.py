"""The property that no body ends a step inside a solid, over many more worlds than CI has time for."""

import os
import subprocess

import support


class Physics(support.Case):
    def test_no_body_ends_a_step_inside_a_solid(self):
        subprocess.run(["ninja", "-C", support.BUILD, "tests/unit/physics-properties"], check=True, capture_output=True)
        done = subprocess.run([support.BUILD / "tests/unit/physics-properties", "no_body"], capture_output=True,
                              text=True, env={**os.environ, "PHYSICS_WORLDS": "1000"})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
