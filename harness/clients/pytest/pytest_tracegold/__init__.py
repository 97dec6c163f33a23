"""Has tracegold judge the files that a test wrote. Only `plugin` needs pytest."""

from .judge import Judge, ProfileMismatch, TracegoldError
from .testcase import assert_profile

__all__ = ["Judge", "ProfileMismatch", "TracegoldError", "assert_profile"]
