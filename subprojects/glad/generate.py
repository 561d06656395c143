#!/usr/bin/env python3
"""Usage: generate.py GLAD WORK_FOLDER HEADER"""
import shutil
import subprocess
import sys

glad, folder, header = sys.argv[1:]
subprocess.run([glad, "--quiet", "--reproducible", "--api", "gl:core=3.3", "--extensions", "",
                "--out-path", folder, "c", "--header-only"], check=True)
shutil.copyfile(f"{folder}/include/glad/gl.h", header)
