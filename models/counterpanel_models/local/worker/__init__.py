"""The child process that holds one model. Nothing outside this package imports llama.cpp."""
