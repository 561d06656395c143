"""Bare Debian 12 systems in temporary folders. They need root, and a mirror that apt here can reach."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import support

needs_root = unittest.skipUnless(os.geteuid() == 0 and shutil.which("debootstrap"), "needs root and debootstrap")


def run(*command, **options):
    """Waits as long as it takes, and returns all that was printed."""
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", **options)
    if done.returncode:
        raise AssertionError(f"{command[-3:]} ended with status {done.returncode}:\n{done.stdout[-6000:]}")
    return done.stdout


def lasting_folder():
    folder = Path(tempfile.mkdtemp(prefix="root-"))
    folder.chmod(0o755)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@functools.cache
def bare_system():
    """Made once, from the mirror that this machine uses."""
    listed = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm", "Origin: Debian").split()
    folder = lasting_folder()
    run("debootstrap", "--variant=minbase", "bookworm", folder, *listed[:1])
    (folder / "etc/dpkg/dpkg.cfg.d/throwaway").write_text("force-unsafe-io\n")
    return folder


class Root:
    def __init__(self, folder):
        self.folder = folder
        run("cp", "-a", bare_system(), folder)
        self.shell("useradd --create-home player")

    def command(self, script, user="root", mounts="true"):
        """Mounts are made in a namespace of the command's own, so they end with it."""
        home = "/root" if user == "root" else f"/home/{user}"
        passed_on = [f"{name}={value}" for name, value in os.environ.items() if name.lower().endswith("_proxy")]
        enter = ('mount -t proc proc "$0/proc" && mount -t tmpfs shm "$0/dev/shm" && '
                 f'{mounts} && exec chroot --userspec={user}:{user} "$0" "$@"')
        return ["unshare", "--mount", "sh", "-c", enter, self.folder, "env", "-i", f"HOME={home}", *passed_on,
                "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive", "sh", "-ec", f"cd; {script}"]

    def shell(self, script, **options):
        return run(*self.command(script, **options))

    def install(self, packages):
        self.shell(f"apt-get update -qq; apt-get install -qq -y --no-install-recommends {packages}")

    def clone(self, place):
        """The last commit, by a git URL."""
        run("git", "clone", "-q", support.ROOT.as_uri(), self.folder / place.lstrip("/"))
