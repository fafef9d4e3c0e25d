"""Where replies come from: local GGUF files and remote providers, behind one port."""
