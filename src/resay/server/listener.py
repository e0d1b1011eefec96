"""The service on a port."""

import os
import socket
from collections.abc import Callable

import uvicorn

from resay.core.errors import InvalidRequest
from resay.server.access import Access
from resay.server.app import create_app
from resay.server.service import Service


class Listener:
    """It takes the port at once, so that a busy one is reported before any model loads."""

    def __init__(self, service: Service, access: Access, port: int) -> None:
        self._worker = service.worker
        self._socket = _bind(access.host, port)
        host, port = self._socket.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        # No access log: a client could put its text in a URL.
        config = uvicorn.Config(
            create_app(service, access),
            access_log=False,
            log_level="warning",
            lifespan="off",
            ws="none",
        )
        self._server = uvicorn.Server(config)

    def run(self, on_ready: Callable[[], None] = lambda: None) -> None:
        """Serve until SIGTERM, Ctrl+C or `stop`, then answer the requests already taken."""
        self._worker.start(lambda: on_ready() if self._worker.is_ready else self.stop())
        with self._socket:
            self._server.run(sockets=[self._socket])
        self._worker.stop()
        if self._worker.load_error:
            raise self._worker.load_error

    def stop(self) -> None:
        self._server.should_exit = True


def _bind(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InvalidRequest(f"--port is {port}; give a number from 1 to 65535, or 0 for any")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded.
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such host"
        raise InvalidRequest(
            f"cannot listen on {host}:{port}: {cause}; choose another --host or --port"
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
