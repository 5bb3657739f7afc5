"""Runs the app under waitress, set up so that an oversized body gets the app's own 413 page.

Waitress would answer in bare text and hang up while the client is still sending, which many
clients report as a broken connection. Here the body is read and dropped, and the app refuses it
by its length.
"""

import socket
import sys
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server


def run(app: Flask, listener: socket.socket) -> None:
    largest = app.config["LARGEST_BODY"]

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            receiver: Any = self.body_rcv
            if receiver is not None:
                capacity = 0 if self.content_length > largest else largest
                receiver.buf = _CappedBuffer(receiver.buf, capacity)

    class Channel(HTTPChannel):
        parser_class = Parser

    server = create_server(
        app,
        sockets=[listener],
        ident="Cluster Catalog",
        max_request_body_size=sys.maxsize,
        recv_bytes=2**18,
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = Channel
    server.run()


class _CappedBuffer:
    """Counts all of a body, and keeps only what fits in `capacity` bytes."""

    def __init__(self, buffer: Any, capacity: int) -> None:
        self._buffer, self._capacity, self._size = buffer, capacity, 0
        self.getfile, self.close = buffer.getfile, buffer.close

    def append(self, data: bytes) -> None:
        self._size += len(data)
        if self._size <= self._capacity:
            self._buffer.append(data)

    def __len__(self) -> int:
        return self._size
