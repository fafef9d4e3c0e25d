"""Tiny GGUF files that have a model's header and nothing worth loading."""

import struct


def _text(value):
    return struct.pack("<Q", len(value.encode())) + value.encode()


def _value(value):
    if isinstance(value, str):
        return struct.pack("<I", 8) + _text(value)
    if isinstance(value, list) and isinstance(value[0], bool):
        return struct.pack(f"<IIQ{len(value)}?", 9, 7, len(value), *value)
    if isinstance(value, list):
        return struct.pack("<IIQ", 9, 8, len(value)) + b"".join(map(_text, value))
    return struct.pack("<I?", 7, value) if isinstance(value, bool) else struct.pack("<II", 4, value)


def gguf(name="Model", architecture="llama", weights=64, tensor="weight", **more):
    """In the other keys, write __ for a full stop."""
    metadata = {
        "general.architecture": architecture,
        "general.name": name,
        "tokenizer.ggml.tokens": ["a", "b"],
        **{key.replace("__", "."): value for key, value in more.items()},
    }
    header = b"GGUF" + struct.pack("<IQQ", 3, 1, len(metadata))
    header += b"".join(_text(key) + _value(value) for key, value in metadata.items())
    header += _text(tensor) + struct.pack("<IQIQ", 1, weights, 0, 0)
    return header + bytes(-len(header) % 32 + 4 * weights)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
