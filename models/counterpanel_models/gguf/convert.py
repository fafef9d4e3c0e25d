"""Converts a SmolLM2 checkpoint (BF16 safetensors) to a Q8_0 GGUF, without PyTorch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

_QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def convert(checkpoint: Path, target: Path, name: str, on_progress: Callable[[int, int], None]) -> None:
    config = _json(checkpoint / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    try:
        writer.add_name(name)
        _add_shape(writer, config)
        _add_vocabulary(writer, checkpoint, config)
        _add_tensors(writer, checkpoint / "model.safetensors", config, on_progress)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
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


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(checkpoint / "tokenizer.json")
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    control = {added["content"] for added in tokenizer["added_tokens"] if added["special"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(checkpoint / "tokenizer_config.json")["chat_template"])


def _add_tensors(
    writer: gguf.GGUFWriter, weights: Path, config: dict[str, Any], on_progress: Callable[[int, int], None]
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with weights.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        index.pop("__metadata__", None)
        data_start = file.tell()
        for done, (source_name, entry) in enumerate(index.items(), 1):
            name = names.get_name(source_name, try_suffixes=(".weight",))
            if name is None or entry["dtype"] != "BF16":
                raise ValueError(f"unexpected tensor {source_name}")
            start, end = entry["data_offsets"]
            file.seek(data_start + start)
            tensor = _widen(file.read(end - start)).reshape(entry["shape"])
            if heads := rotary_heads.get(source_name.split(".")[-2]):
                tensor = _interleave_rotary_halves(tensor, heads)
            if tensor.ndim == 1:
                writer.add_tensor(name, tensor)
            else:
                writer.add_tensor(name, gguf.quantize(tensor, _QUANTISATION), raw_dtype=_QUANTISATION)
            on_progress(done, len(index))


def _widen(bfloat16: bytes) -> NDArray[np.float32]:
    return (np.frombuffer(bfloat16, "<u2").astype(np.uint32) << 16).view(np.float32)


def _interleave_rotary_halves(weight: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The checkpoint rotates the two halves of each head; llama.cpp rotates neighbouring pairs."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
