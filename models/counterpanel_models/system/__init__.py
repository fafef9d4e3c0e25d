"""The machine: its cores, memory, proxy and child processes."""
