"""Who may use the service."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Iterable

from resay.core.errors import InvalidRequest
from resay.server.errors import Refusal

TOKEN_VARIABLE = "RESAY_TOKEN"
_HOST_HEADER = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?")
_TOKEN = re.compile(r"[!-~]{16,}")


class Access:
    """The Host names that the service answers to, and its token.

    Checking Host stops a web page from reaching the service by pointing its own name here.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        *,
        token: str | None = None,
        no_token: bool = False,
        allowed_hosts: Iterable[str] = (),
    ) -> None:
        self.host = host
        self._is_local = host == "localhost" or _is_address(host, loopback=True)
        self._token = None if no_token else token
        if self._token is None and not (self._is_local or no_token):
            raise InvalidRequest(
                f"other computers could reach --host {host!r}; set {TOKEN_VARIABLE} to a secret "
                "that clients must send, or pass --no-token to let anyone in"
            )
        if self._token is not None and not _TOKEN.fullmatch(self._token):
            raise InvalidRequest(
                f"{TOKEN_VARIABLE} needs 16 or more ASCII characters and no spaces; "
                "`openssl rand -hex 16` makes one"
            )
        self._names = {"localhost", host.lower()}
        if not self._is_local:
            self._names.add(socket.gethostname().lower())
        for allowed in allowed_hosts:
            if not (name := _host_name(allowed)):
                raise InvalidRequest(f"--allow-host is {allowed!r}; give a name, such as a.example")
            self._names.add(name)

    @property
    def needs_token(self) -> bool:
        return self._token is not None

    def check_host(self, header: str) -> None:
        name = _host_name(header)
        if not name or not (name in self._names or _is_address(name, loopback=self._is_local)):
            raise Refusal(
                400,
                "unknown_host",
                "the service does not answer to this Host; start it with --allow-host NAME",
            )

    def check_token(self, authorization: str) -> None:
        if self._token is None:
            return
        scheme, _, given = authorization.partition(" ")
        is_right = hmac.compare_digest(given.strip().encode(), self._token.encode())
        if scheme.lower() != "bearer" or not is_right:
            raise Refusal(
                401,
                "unauthorized",
                "the token is missing or wrong; send the header `Authorization: Bearer TOKEN`",
                {"WWW-Authenticate": "Bearer"},
            )


def _host_name(header: str) -> str | None:
    match = _HOST_HEADER.fullmatch(header.lower())
    return (match[1] or match[2]) if match else None


def _is_address(name: str, *, loopback: bool) -> bool:
    """Whether the name is an IP address and, if `loopback`, one that never leaves this computer."""
    try:
        return ipaddress.ip_address(name).is_loopback or not loopback
    except ValueError:
        return False
