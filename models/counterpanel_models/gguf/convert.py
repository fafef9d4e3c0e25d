"""Converts a BF16 checkpoint of SmolLM2 or 3, Granite 3 or OLMo 2 to GGUF, a tensor at a time and without PyTorch."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Stored
from numpy.typing import NDArray


@dataclass(frozen=True)
class _Design:
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    rotates_pairs: bool


_DESIGNS = {
    "llama": _Design(gguf.MODEL_ARCH.LLAMA, "smollm", rotates_pairs=True),
    "smollm3": _Design(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", rotates_pairs=True),
    "granite": _Design(gguf.MODEL_ARCH.GRANITE, "refact", rotates_pairs=True),
    "olmo2": _Design(gguf.MODEL_ARCH.OLMO2, "dbrx", rotates_pairs=False),
}
_ROTATED = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}


@dataclass(frozen=True)
class _Tensor:
    name: str
    shape: tuple[int, ...]
    file: Path
    offset: int


def convert(
    checkpoint: Path, target: Path, name: str, on_progress: Callable[[int, int], None], *, eight_bits: bool
) -> None:
    """To Q8_0 or, for llama.cpp to quantise further, to BF16."""
    config = _json(checkpoint / "config.json")
    design = _DESIGNS[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[design.architecture])
    try:
        writer.add_name(name)
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0 if eight_bits else gguf.LlamaFileType.MOSTLY_BF16)
        _add_shape(writer, config)
        _add_sampling(writer, checkpoint / "generation_config.json")
        _add_vocabulary(writer, checkpoint, design, config["vocab_size"])
        tensors = list(_tensors(checkpoint))
        names = gguf.get_tensor_name_map(design.architecture, config["num_hidden_layers"])
        kinds = [Stored.F32 if len(each.shape) == 1 else Stored.Q8_0 if eight_bits else Stored.BF16 for each in tensors]
        for tensor, kind in zip(tensors, kinds, strict=True):
            if (new_name := names.get_name(tensor.name, try_suffixes=(".weight",))) is None:
                raise ValueError(f"unexpected tensor {tensor.name}")
            shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
            writer.add_tensor_info(new_name, shape, np.dtype(np.uint8), math.prod(shape), kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (tensor, kind) in enumerate(zip(tensors, kinds, strict=True), 1):
            weights = np.fromfile(tensor.file, "<u2", math.prod(tensor.shape), offset=tensor.offset)
            weights = weights.reshape(tensor.shape)
            if design.rotates_pairs and (heads := _ROTATED.get(tensor.name.split(".")[-2])):
                weights = _interleave_rotary_halves(weights, config[heads])
            writer.write_tensor_data(weights if kind == Stored.BF16 else gguf.quantize(_widen(weights), kind))
            on_progress(done, len(tensors))
    finally:
        writer.close()


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_sampling(writer: gguf.GGUFWriter, path: Path) -> None:
    advice = _json(path) if path.exists() else {}
    for key, add in (
        ("temperature", writer.add_sampling_temp),
        ("top_k", writer.add_sampling_top_k),
        ("top_p", writer.add_sampling_top_p),
        ("min_p", writer.add_sampling_min_p),
    ):
        if advice.get(key) is not None:
            add(advice[key])


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, design: _Design, size: int) -> None:
    tokenizer = _json(checkpoint / "tokenizer.json")
    tokens = [(f"[PAD{number}]", gguf.TokenType.UNUSED) for number in range(size)]
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        text = added["content"]
        is_control = added["special"] or (text.startswith("<|") and text.endswith("|>"))
        tokens[added["id"]] = text, gguf.TokenType.CONTROL if is_control else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(design.pre_tokenizer)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    # The merges, the special tokens and the chat template.
    gguf.SpecialVocab(checkpoint, load_merges=True, n_vocab=size).add_to_gguf(writer, quiet=True)


def _tensors(checkpoint: Path) -> Iterator[_Tensor]:
    for path in sorted(checkpoint.glob("*.safetensors")):
        with path.open("rb") as file:
            index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            data_start = file.tell()
        index.pop("__metadata__", None)
        for name, entry in index.items():
            if entry["dtype"] != "BF16":
                raise ValueError(f"{name} is not BF16")
            yield _Tensor(name, tuple(entry["shape"]), path, data_start + entry["data_offsets"][0])


def _widen(bfloat16: NDArray[np.uint16]) -> NDArray[np.float32]:
    return (bfloat16.astype(np.uint32) << 16).view(np.float32)


def _interleave_rotary_halves(weight: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """The checkpoint rotates the two halves of each head; llama.cpp rotates neighbouring pairs."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
