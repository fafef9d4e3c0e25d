"""The two peers of speed.py. Each repeats a recording's calls, in its order, and gives the seconds that it took."""

import json
import socket
import subprocess
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby

from llama_cpp import Llama, LlamaGrammar
from speed_work import LINES, vocabulary_of

from counterpanel_models.system import machine

CONTEXT = 8192
SAMPLING = {"temperature": 0.6, "top_k": 40, "top_p": 1.0, "min_p": 0.1, "seed": 1}
SERVER_SETTINGS = {
    "1 slot": ["--parallel", "1", "--swa-full"],
    "4 slots": ["--parallel", "4", "--kv-unified", "--swa-full"],
}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def _grammar(call):
    """The product's form in GBNF. After it comes text without end, so that a reply stops only at its set length."""
    form = call.grammar.split("\n")[1].removeprefix("REPLY: ")
    rules = {"root": f"{form} endless", "endless": r"[^\x00] endless", **LINES}
    return "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


def _turns(recording):
    """For each stay of a model in memory, its batches of (prompt tokens, grammar, reply length)."""

    def request(path, made):
        vocabulary = vocabulary_of(path)
        prompt = vocabulary.tokenize_prompt(vocabulary.render(made.call.system, made.call.prompt))
        _must_be_equal("prompt", len(prompt), made.reply.prompt_tokens)
        return prompt, _grammar(made.call), made.reply.reply_tokens

    return [
        (path, [[request(path, made) for made in batch] for _, batch in batches])
        for path, batches in groupby(recording.batches, key=lambda each: each[0])
    ]


def _must_be_equal(what, theirs, ours):
    if theirs != ours:
        raise SystemExit(f"A peer's {what} had {theirs} tokens and the product's {ours}, so the times do not compare.")


def stock(recording):
    turns, started, threads = _turns(recording), time.monotonic(), machine.threads()
    for path, batches in turns:
        with closing(Llama(path, n_ctx=CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False)) as model:
            for prompt, grammar, length in (each for batch in batches for each in batch):
                rules = LlamaGrammar.from_string(grammar, verbose=False)
                answer = model.create_completion(prompt, max_tokens=length, grammar=rules, **SAMPLING)
                _must_be_equal("reply", answer["usage"]["completion_tokens"], length)
    return time.monotonic() - started


def server(recording, program, setting):
    turns, started = _turns(recording), time.monotonic()
    for path, batches in turns:
        with _serving(program, path, SERVER_SETTINGS[setting]) as url, ThreadPoolExecutor(8) as clients:
            for batch in batches:
                list(clients.map(partial(_complete, url), batch))
    return time.monotonic() - started


def _complete(url, request):
    prompt, grammar, length = request
    body = {"prompt": prompt, "grammar": grammar, "n_predict": length, "cache_prompt": True, **SAMPLING}
    asked = urllib.request.Request(f"{url}/completion", json.dumps(body).encode(), {"Content-Type": "application/json"})
    with _DIRECT.open(asked) as response:
        _must_be_equal("reply", json.load(response)["tokens_predicted"], length)


@contextmanager
def _serving(program, path, flags):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [program, "-m", path, "-c", CONTEXT, "-t", machine.threads(), "-ngl", 0, "--port", port, *flags]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_ready(url := f"http://127.0.0.1:{port}"):
                if process.poll() is not None:
                    raise SystemExit(f"llama-server did not start: {' '.join(map(str, command))}")
                time.sleep(0.02)
            yield url
        finally:
            process.kill()


def _is_ready(url):
    try:
        _DIRECT.open(f"{url}/health").close()
    except OSError:
        return False
    return True
