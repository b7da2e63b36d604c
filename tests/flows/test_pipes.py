"""A command whose output goes to another program."""

import os
import subprocess
import sys


def test_it_ends_quietly_when_the_reader_has_gone():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "shelftalk_flows", "say", "Acme Tea"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
