"""Stand-ins on loopback, on ports that the system picks."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.scripted import Asked, Author


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        with suppress(ConnectionError):
            self.server.respond(self)

    do_POST = do_GET

    def send(self, body, status=200, kind="application/json", length=None):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class ChatServer(_Server):
    def __init__(self):
        super().__init__()
        self.author = Author()
        self.streams = True
        self.canned = None
        """A status and a body to send instead."""

    def respond(self, handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        if self.canned:
            return handler.send(json.dumps(self.canned[1]).encode(), self.canned[0])
        schema = body["response_format"]["json_schema"]["schema"]
        reply = self.author.answer(Asked(body["model"], body["messages"][-1]["content"], schema))
        named = {"model": reply.answered_by or body["model"]}
        if not self.streams:
            choice = {"message": {"content": reply.text}, "finish_reason": reply.finish}
            return handler.send(json.dumps(named | {"choices": [choice]}).encode())
        choices = [{"delta": {"content": reply.text[at : at + 80]}} for at in range(0, len(reply.text), 80)]
        choices.append({"delta": {}, "finish_reason": reply.finish})
        events = [json.dumps(named | {"choices": [choice]}) for choice in choices] + ["[DONE]"]
        return handler.send("".join(f"data: {event}\n\n" for event in events).encode(), kind="text/event-stream")


class HubServer(_Server):
    """Holds one file, `weights.bin`."""

    def __init__(self, content):
        super().__init__()
        self.content = self.served = content
        self.drop_after = None

    def respond(self, handler):
        if "/tree/" in handler.path:
            size = len(self.content)
            lfs = {"size": size, "oid": hashlib.sha256(self.content).hexdigest(), "pointerSize": 1}
            listing = [{"type": "file", "path": "weights.bin", "size": size, "oid": "0", "lfs": lfs}]
            return handler.send(json.dumps(listing).encode())
        start = int(handler.headers.get("Range", "bytes=0-")[6:-1])
        rest = self.served[start:]
        return handler.send(rest[: self.drop_after], 206 if start else 200, "application/octet-stream", len(rest))
