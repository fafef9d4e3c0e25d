"""The wire formats. Each module has `ask` and `get`, and its key names the SDK that it uses."""

from counterpanel_models.remote import anthropic_messages, openai_compatible

WIRE_FORMATS = {"openai": openai_compatible, "anthropic": anthropic_messages}
