"""Paths of SQLite files: how to name one to SQLite, and whether other machines may have it open."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import quote

# File systems that another machine, or a virtual machine's host, may also be using.
_SHARED = re.compile(r"nfs.*|cifs|smb.*|fuse(\..*)?|9p|afs|ceph|drvfs|gpfs|lustre|vboxsf|virtiofs")


def uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it. It refuses a host, so a share's goes in the path."""
    text = re.sub(r"^//\?/(UNC(?=/))?", lambda found: "/" if found[1] else "", path.as_posix())
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")


def is_shared(path: PurePath, mounts: str) -> bool:
    """Tell whether a resolved path is on a network share. `mounts` is Linux's list of mounts."""
    if isinstance(path, PureWindowsPath):
        # A mapped drive resolves to its share.
        return not path.drive.endswith(":")
    kinds = {}
    for line in mounts.splitlines():
        _, folder, kind, *_ = line.split(" ")
        kinds[re.sub(r"\\(\d{3})", lambda found: chr(int(found[1], 8)), folder)] = kind
    kind = next((kinds[folder] for folder in map(str, path.parents) if folder in kinds), "")
    # macOS has no such list, and mounts shares here.
    return bool(_SHARED.fullmatch(kind)) if kind else path.is_relative_to("/Volumes")


@cache
def mounts() -> str:
    with suppress(OSError):
        return os.fsdecode(Path("/proc/self/mounts").read_bytes())
    return ""
