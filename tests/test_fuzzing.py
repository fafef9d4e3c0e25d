"""Each parser that we wrote reads damaged input or refuses it with its own error."""

import json
from collections import Counter

import pytest

from counterpanel_engine.equivalence import compare, extraction
from counterpanel_engine.forms.base import Rejected
from counterpanel_engine.material.conversations import read_conversation
from counterpanel_engine.reports.readable import readable
from counterpanel_engine.rounds import empty_replies
from counterpanel_engine.text import storable
from counterpanel_models.errors import InputError
from counterpanel_models.gguf.describe import describe_file
from counterpanel_models.system import memory
from support.forms import FORMS, random_reply
from support.ggufs import gguf
from support.mutation import mutants
from support.scripted import Author

ANSWERS = [
    "So the answer is \\boxed{\\frac{3}{4}}.",
    "Answer: $1,234.50 (about 1.2 thousand)",
    "3 km/h and 200 m",
    "x^2 + 2*x + 1 = (x+1)**2",
    "[1, 2, {'a': (3, None)}]",
    "{apples, pears} or 12.5%",
    "2026-03-01, 14:30",
    "two hundred and five; 三十五",
    "\\sqrt{2}\\pi \\text{ cm}^2, 5!",
]
TRANSCRIPTS = [
    "User: What is 2 + 2?\nAssistant: 5\n```\nUser: no\n```\n**You said:** Sure?\n[10:02] GPT-4o: Yes.",
    "## Human\nAdd them.\n## Assistant\nQ: 4\nA: 4",
    '[{"role": "user", "content": [{"text": "Hi"}]}, {"role": "assistant", "content": "4"}]',
    '{"messages": [{"Role": "user", "Content": "Hi"}]}\n{"role": "user", "content": "Again"}',
]


def fates(parse, inputs, refusal):
    counted = Counter()
    for each in inputs:
        try:
            parse(each)
        except refusal:
            counted["refused"] += 1
        except Exception as error:
            error.add_note(f"On {each!r:.3000}")
            raise
        else:
            counted["read"] += 1
    return set(counted)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_replies(form):
    def parse(read, reply):
        readable(reply := storable(reply))
        data = read(reply)
        form.validate(data).model_dump_json()
        empty_replies.check(list(form.group.items(data, "")), "A question.")

    prose = mutants([random_reply(form, seed) for seed in range(3)], 100)
    as_json = mutants([json.dumps(Author().fill(form.group.schema()))], 100)
    assert "refused" in fates(lambda reply: parse(form.read_prose, reply), prose, Rejected)
    assert "refused" in fates(lambda reply: parse(form.read_json, reply), as_json, Rejected)


def test_gguf_headers(tmp_path):
    def parse(content):
        (tmp_path / "model.gguf").write_bytes(content)
        assert memory.needed(describe_file(tmp_path / "model.gguf")) > 0

    sizes = {"block_count": 4, "embedding_length": 64, "attention__head_count": 2, "context_length": 512}
    short = gguf(general__alignment=32, **{f"llama__{key}": value for key, value in sizes.items()})
    long = gguf(tokenizer__ggml__tokens=["a"] * 1030, tokenizer__chat_template="{{ messages }}")
    assert fates(parse, mutants([short] * 5 + [long], 2000), InputError) == {"read", "refused"}


def test_answers():
    verdicts = Counter()

    def parse(answer):
        for read in (extraction.final_value, extraction.marked_answer, extraction.stated_answer, extraction.shape_of):
            read(answer)
        verdicts.update(compare(answer, other) for other in ANSWERS[len(answer) % 3 :: 3])

    assert fates(parse, mutants(ANSWERS, 300), ()) == {"read"}
    assert set(verdicts) == {"same", "different", "unsure"}


def test_transcripts():
    assert fates(read_conversation, mutants(TRANSCRIPTS, 2000), InputError) == {"read", "refused"}
