"""GGUF headers, families and downloads."""

import contextlib
import random

import pytest
from huggingface_hub import constants

from counterpanel_models.download import download
from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.family import identify, identity
from counterpanel_models.header import read_header
from counterpanel_models.library import describe_file
from support.servers import HubServer


def test_a_converted_model_describes_itself(small_gguf):
    model = describe_file(small_gguf)
    assert (model.family, model.context, model.parameters // 10**6) == ("smollm", 8192, 134)
    assert model.cache_bytes_per_token == 30 * 3 * 64 * 2 * 2


@pytest.mark.parametrize(("keep", "cause"), [(0, "empty"), (3, "not a GGUF"), (5000, "truncated"), (-1, "truncated")])
def test_a_cut_file_is_refused_by_name(small_gguf, tmp_path, keep, cause):
    (tmp_path / "cut.gguf").write_bytes(small_gguf.read_bytes()[:keep])
    with pytest.raises(InputError, match=f"cut.gguf is {cause}"):
        read_header(tmp_path / "cut.gguf")


def test_a_damaged_header_is_never_a_crash(small_gguf, tmp_path):
    chance, refused = random.Random(0), 0
    with small_gguf.open("rb") as file:
        start = file.read(2000)
    for _ in range(300):
        damaged = bytearray(start)
        damaged[chance.randrange(700)] = chance.randrange(256)
        (tmp_path / "damaged.gguf").write_bytes(damaged)
        with contextlib.suppress(InputError):
            read_header(tmp_path / "damaged.gguf")
            continue
        refused += 1
    assert refused > 250


@pytest.mark.parametrize(
    ("architecture", "name", "file_name", "family"),
    [
        ("qwen35", "My Finetune", None, "qwen"),
        ("llama", "OpenHermes 2.5 Mistral 7B", None, "mistral"),
        ("llama", "DeepSeek R1 Distill Llama 8B", None, "llama"),
        ("llama", "LLaMA v2", "model.gguf", None),
        ("llama", "Dolphin", "dolphin.gguf", None),
        ("llama", "", "Llama-Mistral-merge.gguf", None),
        ("", "", "google/gemma-4-12b-it", "gemma"),
        ("", "", "gpt-oss:20b", "gpt-oss"),
    ],
)
def test_family(architecture, name, file_name, family):
    assert identify({"general.architecture": architecture, "general.name": name}, file_name) == family


def test_two_quantisations_are_one_model():
    names = ["Qwen3.5-4B-Q4_K_M.gguf", "Qwen3.5-4B-UD-IQ3_XXS.gguf", "qwen3.5-4b.BF16.gguf"]
    assert len({identity({}, name) for name in names}) == 1
    assert identity({}, "Qwen3.5-9B-Q4_K_M.gguf") != identity({}, names[0])


@pytest.fixture
def hub(monkeypatch):
    with HubServer(random.Random(0).randbytes(10**6)) as server:
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        yield server


def test_a_dropped_download_resumes(hub, tmp_path):
    progress = []
    hub.drop_after = 600_000
    with pytest.raises(CounterpanelError, match="it will resume"):
        download("maker/model", ["weights.bin"], tmp_path, lambda *_: None)
    download("maker/model", ["weights.bin"], tmp_path, lambda *done: progress.append(done))
    assert (tmp_path / "weights.bin").read_bytes() == hub.content
    assert "Range" in hub.requests[-1]
    assert progress[-1] == (10**6, 10**6)


def test_wrong_bytes_of_the_right_length_are_thrown_away(hub, tmp_path):
    hub.served = hub.content[::-1]
    with pytest.raises(CounterpanelError, match="damaged"):
        download("maker/model", ["weights.bin"], tmp_path, lambda *_: None)
    assert not (tmp_path / "weights.bin").exists()
