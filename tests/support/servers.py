"""Stand-ins on loopback, on ports that the system picks."""

import hashlib
import json
import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs, unquote

from support.scripted import Asked, Author, schema_in


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        with suppress(ConnectionError):
            self.server.respond(self)

    do_POST = do_GET

    def send(self, body, status=200, kind="application/json", length=None, headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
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
    """Speaks OpenAI's chat completions and Anthropic's messages."""

    def __init__(self):
        super().__init__()
        self.author = Author()
        self.streams = True
        self.canned = None
        """A status and a body to send instead."""
        self.bodies = []
        self.lists = {}
        """By path, what a GET is given in place of the usual list."""
        self.fault = lambda handler, body: False
        """May answer by itself, and then returns True."""

    def respond(self, handler):
        if handler.command == "GET":
            listing = {"data": [{"id": "qwen3"}, {"id": "gemma-4"}], "has_more": False}
            status, body = self.canned or (200, self.lists.get(handler.path.partition("?")[0], listing))
            return handler.send(json.dumps(body).encode(), status)
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        self.bodies.append(body | {"path": handler.path})
        if self.canned:
            return handler.send(json.dumps(self.canned[1]).encode(), self.canned[0])
        if self.fault(handler, body):
            return None
        prompt = body["messages"][-1]["content"]
        reply = self.author.answer(Asked(body["model"], prompt, _schema_of(body) or schema_in(prompt)))
        named = {"model": reply.answered_by or body["model"]}
        pieces = [reply.text[at : at + 80] for at in range(0, len(reply.text), 80)]
        if handler.path.endswith("/messages"):
            return handler.send(_anthropic_stream(named, pieces, reply), kind="text/event-stream")
        named["usage"] = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": len(pieces)}
        if not (self.streams and body.get("stream")):
            choice = {"message": {"content": reply.text}, "finish_reason": reply.finish}
            return handler.send(json.dumps(named | {"choices": [choice]}).encode())
        choices = [{"delta": {"content": piece}} for piece in pieces] + [{"delta": {}, "finish_reason": reply.finish}]
        events = [json.dumps(named | {"choices": [choice]}) for choice in choices] + ["[DONE]"]
        return handler.send("".join(f"data: {event}\n\n" for event in events).encode(), kind="text/event-stream")


def _schema_of(body):
    given = body.get("response_format", {}).get("json_schema") or body.get("output_config", {}).get("format")
    return given and given["schema"]


def _anthropic_stream(named, pieces, reply):
    reason = {"stop": "end_turn", "length": "max_tokens"}.get(reply.finish, reply.finish)
    events = [
        {
            "type": "message_start",
            "message": named | {"content": [], "usage": {"input_tokens": 11, "output_tokens": 1}},
        },
        {"type": "ping"},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *(
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": each}}
            for each in pieces
        ),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": len(pieces)}},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


class HubServer(_Server):
    def __init__(self):
        super().__init__()
        self.repos = {}
        """By name, each with its files' contents by path."""
        self.gated = set()
        self.moved = {}
        self.tamper = lambda content: content
        self.drop_after = None
        self.honours_ranges = True
        self.bytes_sent = 0
        self.fault = lambda handler: False
        """May answer by itself, and then returns True."""

    def respond(self, handler):
        if self.fault(handler):
            return None
        path = unquote(handler.path)
        if path.startswith("/api/models?"):
            (words,) = parse_qs(path.partition("?")[2])["search"]
            return handler.send(
                json.dumps([{"id": name, "downloads": 7} for name in self.repos if words in name]).encode()
            )
        repo = "/".join(path.removeprefix("/api/models").split("/")[1:3])
        if repo in self.moved:
            return handler.send(b"", 307, headers={"Location": handler.path.replace(repo, self.moved[repo])})
        if repo not in self.repos:
            return handler.send(b"{}", 401, headers={"X-Error-Code": "RepoNotFound"})
        if "/tree/" in path:
            return handler.send(json.dumps([_listed(*file) for file in self.repos[repo].items()]).encode())
        if repo in self.gated:
            return handler.send(b"{}", 403, headers={"X-Error-Code": "GatedRepo"})
        start = int(handler.headers.get("Range", "bytes=0-")[6:-1]) * self.honours_ranges
        rest = self.tamper(self.repos[repo][path.partition("/resolve/main/")[2]])[start:]
        self.bytes_sent += len(rest[: self.drop_after])
        commit = {"X-Repo-Commit": "c0ffee"}
        return handler.send(
            rest[: self.drop_after], 206 if start else 200, "application/octet-stream", len(rest), commit
        )


def _listed(path, content):
    lfs = {"size": len(content), "oid": hashlib.sha256(content).hexdigest(), "pointerSize": 1}
    return {"type": "file", "path": path, "size": len(content), "oid": "0", "lfs": lfs}


class SocksProxy(ThreadingTCPServer):
    """SOCKS5 with no password. Whatever host is asked for, it connects to the stand-in behind it."""

    daemon_threads = True
    __enter__, __exit__ = _Server.__enter__, _Server.__exit__

    def __init__(self, behind):
        super().__init__(("127.0.0.1", 0), None)
        self.url, self.behind, self.connections = f"socks5://127.0.0.1:{self.server_address[1]}", behind, 0

    def finish_request(self, client, _):
        self.connections += 1
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            client.recv(512)
            client.sendall(answer)
        with socket.create_connection(self.behind.server_address) as server, suppress(ConnectionError):
            other = {client: server, server: client}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(2**16):
                other[ready].sendall(data)
