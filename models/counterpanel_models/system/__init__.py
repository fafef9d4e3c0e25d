"""The machine: its cores, memory and child processes."""
