"""Tests `catalog serve` as a process: its API, its log on stderr, and a port that is in use."""

import json
import re
import socket
import subprocess
import sys
from itertools import takewhile
from urllib.request import urlopen

import pytest

from support import configure, run, serving


def test_the_api_gives_what_the_command_prints(small):
    printed = json.loads(run("search", "honey", "--json", instance=small.instance.folder).stdout)
    with serving("serve", "--instance", small.instance.folder) as address:
        assert json.load(urlopen(f"{address}/api/search?q=honey")) == printed
    assert printed["total"] == small.search("honey").total > 0


def test_serve_logs_a_rebuild_with_the_time_and_other_commands_do_not(small):
    configure(small, 'private_fields = ["year"]')
    assert run("status", instance=small.instance.folder).stderr.count("snapshot") == 0
    configure(small, "")
    line = sys.executable, "-m", "catalog", "serve", "--port", "0"
    with subprocess.Popen(
        [*line, "--instance", small.instance.folder], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            log = "".join(takewhile(lambda said: not said.startswith("Serving"), server.stderr))
        finally:
            server.terminate()
    assert re.search(r"(?m)^[\d-]{10} [\d:]{8} INFO catalog\.snapshot: .*other public fields", log)


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_port_in_use_is_one_clear_line(command, library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(command, "--port", taken.getsockname()[1], instance=library.instance.folder)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "already in use" in result.stderr
    assert not library.instance.folder.exists()
