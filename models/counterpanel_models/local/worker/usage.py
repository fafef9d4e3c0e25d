"""What a reply cost in time and memory."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Meter:
    is_writing: bool = False
    read_tokens: int = 0
    read_seconds: float = 0
    write_seconds: float = 0

    def charge(self, seconds: float, tokens: int = 0) -> None:
        if self.is_writing:
            self.write_seconds += seconds
        else:
            self.read_seconds += seconds
            self.read_tokens += tokens


def peak_bytes() -> int:
    """Of this process, without what a GPU holds."""
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    if sys.platform == "linux":
        # ru_maxrss would start from the parent's peak.
        found = re.search(rb"VmHWM:\s+(\d+)", Path("/proc/self/status").read_bytes())
        return int(found[1]) * 1024 if found else 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
