import json
import socket
from urllib.request import urlopen

import pytest

from support import run, serving


def test_the_api_gives_what_the_command_prints(small):
    printed = json.loads(run("search", "honey", "--json", instance=small.instance.folder).stdout)
    with serving("serve", "--instance", small.instance.folder) as address:
        assert json.load(urlopen(f"{address}/api/search?q=honey")) == printed
    assert printed["total"] == small.search("honey").total > 0


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_port_in_use_is_one_clear_line(command, library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(command, "--port", taken.getsockname()[1], instance=library.instance.folder)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "already in use" in result.stderr
    assert not library.instance.folder.exists()
