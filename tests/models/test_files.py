"""GGUF headers and families."""

import pytest
from gguf.constants import GGML_QUANT_SIZES

from counterpanel_models.errors import InputError
from counterpanel_models.family import identify, identity
from counterpanel_models.gguf.describe import describe_file
from counterpanel_models.gguf.header import BLOCKS, read_header
from support.ggufs import gguf, save


def test_a_converted_model_describes_itself(small_gguf):
    model = describe_file(small_gguf)
    assert (model.family, model.context, model.parameters // 10**6) == ("smollm", 8192, 134)
    assert model.cache_bytes_per_token == 30 * 3 * 64 * 2 * 2 + 9 * 4 * 512


@pytest.mark.parametrize(("keep", "cause"), [(0, "empty"), (3, "not a GGUF"), (5000, "truncated"), (-1, "truncated")])
def test_a_cut_file_is_refused_by_name(small_gguf, tmp_path, keep, cause):
    (tmp_path / "cut.gguf").write_bytes(small_gguf.read_bytes()[:keep])
    with pytest.raises(InputError, match=f"cut.gguf is {cause}"):
        read_header(tmp_path / "cut.gguf")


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
        ("", "", "us.anthropic.claude-sonnet-4-5", "claude"),
        ("", "", "models/gemini-3-flash", "gemini"),
        ("", "", "o4-mini", "gpt"),
        ("", "", "openrouter/auto", None),
    ],
)
def test_family(architecture, name, file_name, family):
    assert identify({"general.architecture": architecture, "general.name": name}, file_name) == family


def test_two_quantisations_are_one_model():
    names = ["Qwen3.5-4B-Q4_K_M.gguf", "Qwen3.5-4B-UD-IQ3_XXS.gguf", "qwen3.5-4b.BF16.gguf"]
    assert len({identity({}, name) for name in names}) == 1
    assert identity({}, "Qwen3.5-9B-Q4_K_M.gguf") != identity({}, names[0])


@pytest.mark.parametrize("token", ["plain", "tokenizer.ggml.model"])
@pytest.mark.parametrize(
    "after", [{"tokenizer__ggml__model": "x"}, {"llama__block_count": 3, "tokenizer__pre": "x"}, {}]
)
def test_a_long_vocabulary_is_passed_over_without_losing_a_key(tmp_path, token, after):
    content = gguf(tokenizer__ggml__tokens=["a", token] * 900, **after)
    metadata = read_header(save(tmp_path / "m.gguf", content)).metadata
    assert list(metadata.values())[2:] == [1800, *after.values()]


def test_tensor_sizes_are_the_gguf_packages():
    assert {int(kind): size for kind, size in GGML_QUANT_SIZES.items()} == BLOCKS


def test_a_split_model_is_the_sum_of_its_parts(tmp_path):
    first, second = (save(tmp_path / f"big-0000{n}-of-00002.gguf", gguf(weights=100 * n)) for n in (1, 2))
    model = describe_file(second)
    assert (model.ref, model.name, model.parameters) == (str(first), "big", 300)
    second.unlink()
    with pytest.raises(InputError, match=r"00002-of-00002\.gguf does not exist"):
        describe_file(first)


def test_only_a_hybrid_models_attention_layers_keep_a_cache(tmp_path):
    sizes = {"block_count": 32, "attention__head_count_kv": 4, "attention__key_length": 256}
    dense, hybrid = (
        describe_file(
            save(tmp_path / "m.gguf", gguf("M", "x", **{f"x__{key}": n for key, n in (sizes | more).items()}))
        )
        for more in ({}, {"full_attention_interval": 4, "ssm__inner_size": 4096, "ssm__state_size": 128})
    )
    assert dense.cache_bytes_per_token - hybrid.cache_bytes_per_token == 24 * 4 * 512 * 2
    assert hybrid.working_bytes - dense.working_bytes == 24 * 6 * 4096 * 128 * 4


def test_windowed_layers_have_their_own_size_of_key(tmp_path):
    sizes = {"head_count_kv": 1, "key_length": 512, "key_length_swa": 256, "value_length_swa": 256}
    sizes |= {"shared_kv_layers": 5, "sliding_window_pattern": [True, True, True, True, False] * 2}
    content = gguf("M", "gemma4", gemma4__block_count=10, **{f"gemma4__attention__{k}": n for k, n in sizes.items()})
    assert describe_file(save(tmp_path / "m.gguf", content)).cache_bytes_per_token == 4 * (4 * 256 + 512) + 2048


@pytest.mark.parametrize(
    ("name", "header", "cause"),
    [
        ("m", {"architecture": "eagle3"}, "draft head"),
        ("m", {"architecture": "gemma4-assistant"}, "draft head"),
        ("m", {"llama__nextn_predict_layers": 1, "tensor": "blk.32.nextn.enorm.weight"}, "draft head"),
        ("dspark-m", {}, "draft head"),
        ("m", {"architecture": "gptoss"}, "Only Ollama"),
        ("m", {"architecture": "mistral3", "mistral3__vision__block_count": 24}, "Only Ollama"),
        ("m", {"architecture": "gemma3", "gemma3__block_count": 26}, "Only Ollama"),
        ("m", {"architecture": "qwen35", "tensor": "blk.0.ssm_dt"}, "Only Ollama"),
    ],
)
def test_what_llama_cpp_cannot_chat_with_is_refused(tmp_path, name, header, cause):
    with pytest.raises(InputError, match=cause):
        describe_file(save(tmp_path / f"{name}.gguf", gguf(**header)))


def test_a_whole_model_that_includes_its_draft_head_can_chat(tmp_path):
    content = gguf("Qwen", llama__nextn_predict_layers=1, tensor="blk.0.attn_q.weight")
    assert describe_file(save(tmp_path / "Qwen-MTP-Q8_0.gguf", content)).family == "qwen"
