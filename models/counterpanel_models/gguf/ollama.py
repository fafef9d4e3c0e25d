"""Knows the files that Ollama converted in its own way. It mends them as it loads them, and llama.cpp does not."""

from counterpanel_models.gguf.header import Header

_ARCHITECTURES = {"gptoss", "olmo3", "qwen25vl", "deepseekocr", "glmocr", "glm4moelite", "nemotron_h_omni", "mllama"}
_KEYS = ("vision.block_count", "mm.tokens_per_image", "rope.global.freq_base", "ssm.v_head_reordered")
# llama.cpp keeps the encoders of images and sound in a file of their own, and refuses a tensor that it has no use for.
_EXTRA_TENSORS = ("v.", "a.", "mm.", "mtp.", "model.vision_tower.")


def is_in_its_own_format(header: Header) -> bool:
    metadata, tensors = header.metadata, header.tensors
    architecture = str(metadata.get("general.architecture"))
    if architecture in _ARCHITECTURES or any(f"{architecture}.{key}" in metadata for key in _KEYS):
        return True
    if any(name.startswith(_EXTRA_TENSORS) or name.endswith(".ssm_dt") for name in tensors):
        return True
    if architecture == "gemma3":
        return "gemma3.block_count" in metadata and "gemma3.attention.layer_norm_rms_epsilon" not in metadata
    if architecture == "gemma4":
        return metadata.get("tokenizer.ggml.model") == "llama"
    return architecture == "lfm2" and "output_norm.weight" in tensors and "token_embd_norm.weight" not in tensors
