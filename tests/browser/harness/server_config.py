"""The Jupyter configuration of a server under test."""

import socket
import sys

from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

c = get_config()  # noqa: F821
c.LabApp.expose_app_in_browser = True
# Some users have this in their own configuration. The launcher must overrule it.
c.IdentityProvider.token = ""


def _refuse_outside_hosts(event, arguments):
    # The browser cannot see what the server fetches for it: news, updates and the list of extensions.
    if event == "socket.getaddrinfo" and arguments[0] not in {None, "127.0.0.1", "localhost"}:
        print(f"Outside request: {arguments[0]}", flush=True)
        raise OSError("A server under test stays on this machine.")


sys.addaudithook(_refuse_outside_hosts)


async def _open_and_report(self, kernel_id, usual=KernelWebsocketHandler.open):
    connection = self.ws_connection.stream.socket
    await usual(self, kernel_id)
    if connection.fileno() >= 0:
        print(f"No delay: {bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))}", flush=True)


KernelWebsocketHandler.open = _open_and_report
