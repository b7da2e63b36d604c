"""The sockets and addresses that our servers listen on."""

import ipaddress
import socket

from shelftalk.common.errors import InputError


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """The socket, and its address for people."""
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    # Without this, a reply's body waits 40 ms behind its headers. asyncio sets it only on sockets that it made.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _, bound_port, *_ = listener.getsockname()  # `port` may be 0, for any free one
    url_host = f"[{host}]" if is_ipv6 else host
    return listener, f"http://{url_host}:{bound_port}/"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
