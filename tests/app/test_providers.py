"""Servers as seats, against a stand-in on loopback."""

import io
import json
import sys
import threading
import time
from types import SimpleNamespace

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

import counterpanel
from counterpanel.service import providers
from counterpanel_engine.rounds.seating import Seat, may_stand_in
from counterpanel_models.port import Reply
from counterpanel_models.remote import exchange
from counterpanel_models.remote.provider import Provider, kinds, manual_model
from support.scripted import attempts_of, codes, model

REMOTE = ["-m", "lab:qwen3", "-m", "lab:gemma-4"]
SERVERS = [name for name, kind in kinds().items() if kind.api != "command"]
BOTH_FORMATS = pytest.mark.parametrize("kind", ["openai", "anthropic"])


def answer_on(server, kind, question="What is a haiku?", **options):
    providers.add("it", kind, url=f"{server.url}/v1", **options)
    run = counterpanel.ask(question, models="it:m")
    return run, attempts_of(run)


def refuse(handler, status, message, **headers):
    handler.send(json.dumps({"error": {"message": message}}).encode(), status, headers=headers)
    return True


@pytest.mark.parametrize("kind", SERVERS)
def test_each_kind_sends_what_its_documentation_asks_for(server, kind):
    run, _ = answer_on(server, kind)
    (body,) = server.bodies
    usual = {"max_tokens", "response_format", "stream_options"}
    expected = {
        "anthropic": {"max_tokens", "output_config", "system"},
        "openai": usual - {"max_tokens"} | {"max_completion_tokens"},
        "openrouter": usual | {"provider"},
    }
    assert set(body) == {"path", "model", "messages", "stream"} | expected.get(kind, usual)
    assert body["path"] == ("/v1/messages" if kind == "anthropic" else "/v1/chat/completions")
    assert run.result.answer == "42"


@pytest.mark.parametrize(("arrivals", "began"), [([], 1), ([9], 1), ([9, 9.001, 9.002], 1), ([3, 6, 9], 3)])
def test_a_stream_that_comes_in_one_burst_is_timed_from_the_request(monkeypatch, arrivals, began):
    monkeypatch.setattr(exchange, "time", SimpleNamespace(monotonic=iter(arrivals).__next__))
    asked = exchange.Exchange(None, None, "m", None, lambda _: None, sent_at=1)
    for _ in arrivals:
        asked.add("word ")
    assert asked.writing_began_at == began


@BOTH_FORMATS
def test_a_rate_limit_is_waited_out_and_costs_no_attempt(server, kind):
    server.fault = lambda handler, _: len(server.bodies) < 3 and refuse(handler, 429, "Slow", **{"Retry-After": "0"})
    run, attempts = answer_on(server, kind)
    assert (run.status, len(attempts), len(server.bodies)) == ("completed", 1, 3)


@BOTH_FORMATS
def test_a_server_with_no_schema_support_is_asked_without_one(server, kind):
    server.fault = lambda h, body: bool({"response_format", "output_config"} & set(body)) and refuse(h, 400, "No.")
    providers.add("it", kind, url=server.url)
    run = counterpanel.review("Well?", specialists=2, models="it:m")
    assert (run.status, len(server.bodies), codes(run).count("backend-notice")) == ("completed", run.calls + 1, 1)


@pytest.mark.parametrize("field", ["stream_options", "max_tokens", "stream"])
def test_a_field_that_a_server_refuses_is_left_out(server, field):
    server.fault = lambda handler, body: field in body and refuse(handler, 400, f"Unsupported: {field}")
    assert answer_on(server, "vllm")[0].status == "completed"
    assert "response_format" in server.bodies[-1]


@BOTH_FORMATS
@pytest.mark.parametrize("trickle", [b"", b": still here\n\n"])
def test_a_call_times_out_even_if_the_server_trickles(server, kind, trickle):
    over = threading.Event()

    def stall(handler, _):
        handler.send(b"", kind="text/event-stream", length=10**9)
        while not over.is_set():
            handler.wfile.write(trickle)
            time.sleep(0.02)
        return True

    server.fault = stall
    run, attempts = answer_on(server, kind, timeout=0.2)
    over.set()
    assert (run.status, ["timed out after 0.2 s" in each.problem for each in attempts]) == ("failed", [True, True])


@BOTH_FORMATS
@pytest.mark.parametrize(
    ("first", "problem"), [(Reply("", "stop"), "empty"), (Reply('{"answer": "4', "length"), "cut off")]
)
def test_an_empty_or_cut_reply_is_asked_for_again(server, kind, first, problem):
    server.author.script = lambda asked: (
        Reply('{"answer": "5"}', "stop", answered_by="real") if asked.is_retry else first
    )
    run, attempts = answer_on(server, kind)
    assert (problem in attempts[0].problem, run.result.answer, run.result.model) == (True, "5", "it:real")


def test_an_error_inside_a_stream_and_a_refusal_are_named(server):
    broken = b'event: error\ndata: {"type": "error", "error": {"message": "Melted"}}\n\n'
    server.fault = lambda h, _: len(server.bodies) == 1 and not h.send(broken, kind="text/event-stream")
    server.author.script = lambda asked: Reply("", "refusal")
    first, second = answer_on(server, "anthropic")[1]
    assert ("Melted" in first.problem, "refusal" in second.problem) == (True, True)


def test_a_prompt_that_ollama_cut_is_not_answered(server):
    server.author.script = lambda asked: Reply(json.dumps(asked.reply), "stop", prompt_tokens=2048)
    run, attempts = answer_on(server, "ollama", "What is a " + "haikuhaikuhaiku" * 1500 + "?")
    assert (run.status, "raise its context length" in attempts[0].problem) == ("failed", True)


@BOTH_FORMATS
def test_a_presets_usual_key_goes_to_its_own_address_only(server, kind, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "ZEBRA")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Secret: ZEBRA")
    assert answer_on(server, kind)[0].status == "completed"
    assert "ZEBRA" not in str(server.requests[0])
    assert providers.add("own", kind).key_env == f"{kind.upper()}_API_KEY"


class MemoryKeyring(KeyringBackend):
    priority = -1

    def __init__(self):
        super().__init__()
        self.held = {}

    def get_password(self, service, username):
        return self.held.get(username)

    def set_password(self, service, username, password):
        self.held[username] = password

    def delete_password(self, service, username):
        del self.held[username]


def test_a_key_in_the_keyring(cli, server, home, monkeypatch):
    adding = ["providers", "add", "it", "--kind", "anthropic", "--url", server.url, "--keyring"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("OKAPI\nOKAPI\n"))
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    code, _, err = cli(*adding)
    assert (code, "environment variable" in err) == (2, True)
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring := MemoryKeyring())
    assert cli(*adding)[0] == 0
    server.author.script = lambda asked: asked.reply.update(answer="Your key is OKAPI.")
    assert "[key]" in cli("ask", "What is a haiku?", "-m", "it:m", "--yes")[1]
    assert server.requests[0]["X-Api-Key"] == "OKAPI"
    assert not any(b"OKAPI" in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert (cli("providers", "remove", "it")[0], ring.held) == (0, {})


@BOTH_FORMATS
def test_trying_a_provider(cli, server, kind):
    providers.add("it", kind, url=server.url)
    assert cli("providers", "test", "it")[:2] == (0, "it answers, and offers 2 models.\ngemma-4\nqwen3\n")
    assert "qwen3 answered" in cli("providers", "test", "it:qwen3")[1]
    server.canned = (401, {"error": {"message": "Bad"}})
    code, _, err = cli("providers", "test", "it")
    assert (code, "check the key" in err) == (1, True)


def test_the_user_can_name_a_remote_models_family(cli, server):
    assert "is qwen" in cli("models", "family", "lab:house-model", "Qwen")[1]
    assert counterpanel.audit("6 times 7?", models=["lab:house-model", "lab:gemma-4"]).independence == "families"
    assert "is unknown" in cli("models", "family", "lab:house-model", "auto")[1]


def test_no_failed_seat_on_this_machine_passes_to_one_elsewhere():
    near, far = (Provider("it", "vllm", f"http://{host}:1/v1").model("m") for host in ("127.0.0.1", "example.invalid"))
    for kept in (model("file", local=True), near, manual_model("")):
        assert not may_stand_in(far, Seat("judge", "Judge", kept))
        assert may_stand_in(kept, Seat("judge", "Judge", far))


@pytest.mark.parametrize("canned", [(400, {"error": {"message": "no such model"}}), (200, {"error": "no such model"})])
def test_a_failing_server_fails_the_run_in_words(cli, server, canned):
    server.canned = canned
    code, out, err = cli("audit", "--example", *REMOTE, "--yes", "--json")
    assert (code, json.loads(out)["status"]) == (1, "failed")
    assert "no such model" in err.splitlines()[-1]


@pytest.mark.parametrize(
    "choices", ["text", [7], [{"message": {"content": [1]}}], [{"message": {"content": "\ud800"}}]]
)
def test_a_reply_of_the_wrong_shape_costs_its_attempts_only(cli, server, choices):
    server.canned = (200, {"choices": choices})
    run = json.loads(cli("audit", "--example", "-m", "lab:qwen3", "--yes", "--json")[1])
    assert (run["status"], run["calls"]) == ("failed", 4)


def test_the_model_that_really_answered_is_recorded_even_unstreamed(cli, server):
    server.streams = False
    server.author.script = lambda asked: Reply(json.dumps(asked.reply), "stop", answered_by="mistral-small")
    run = json.loads(cli("panel", "--example", *REMOTE, "--yes", "--json")[1])
    assert (run["independence"], {seat["model"] for seat in run["seats"]}) == (
        "methods",
        {"lab:mistral-small"},
    )


def test_a_provider_gets_its_own_key_only_and_no_key_is_stored(cli, server, home, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ZEBRA")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: ZEBRA\nAuthorization: ZEBRA")
    monkeypatch.setenv("OWN_KEY", "OKAPI")
    cli(
        "providers",
        "add",
        "keyed",
        "--kind",
        "openai-compatible",
        "--url",
        server.url,
        "--key-env",
        "OWN_KEY",
    )
    server.canned = (401, {"error": {"message": "Bad key OKAPI"}})
    cli("audit", "--example", "-m", "keyed:one", "--yes")
    assert {headers["Authorization"] for headers in server.requests} == {"Bearer OKAPI"}
    server.canned = None
    cli("audit", "--example", "-m", "lab:one", "--yes")
    assert "OKAPI" not in str(server.requests[-1])
    assert not any("ZEBRA" in str(headers) for headers in server.requests)
    assert not any(b"OKAPI" in path.read_bytes() for path in home.iterdir())
