"""A receiver on loopback, which checks webhooks with the specification's own library."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

from scorewright_service.usecases.webhooks import add_receiver


class Receiver:
    """`answer` gets each event and its request's handler. It returns a status, or None for none."""

    def __init__(self, database, name="bank", answer=lambda event, handler: 204, types=()):
        self.answer = answer
        self.attempts, self.times, self.taken = [], [], []
        self.closed = threading.Event()
        self._port = 0
        self.listen()
        self.url = f"http://127.0.0.1:{self._port}/events?token=marker"
        self.secret = database and add_receiver(database, name, self.url, types)

    def listen(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                event = Webhook(receiver.secret).verify(body, dict(self.headers))
                assert event["id"] == self.headers["webhook-id"]
                receiver.times.append(time.monotonic())
                receiver.attempts.append(event)
                self.more_headers = {}
                with suppress(ConnectionError):
                    if status := receiver.answer(event, self):
                        receiver.taken += [event] * (status < 300)
                        self.send_response_only(status)
                        for header in self.more_headers.items():
                            self.send_header(*header)
                        self.end_headers()

        self.closed.clear()
        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), Handler)
        self._port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def numbers(self):
        return [event["data"]["number"] for event in self.taken]
