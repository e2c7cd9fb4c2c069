"""A fingerprint of a module's code, so that nothing cached outlives an edit."""

import ast
import hashlib
from functools import cache
from pathlib import Path


def source_digest(file: Path) -> str:
    """Hash of a Python file and of every file it reaches through relative imports."""
    reached, pending = set(), [file]
    while pending:
        if (current := pending.pop()) not in reached:
            reached.add(current)
            pending += _relative_imports(current.parent, current.read_bytes())
    contents = sorted(path.read_bytes() for path in reached)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


@cache
def _relative_imports(folder: Path, source: bytes) -> list[Path]:
    files = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = [folder, *folder.parents][node.level - 1]
            module = package.joinpath(*(node.module or "").split("."))
            files += [module.with_suffix(".py")] if node.module else []
            files += [module / f"{alias.name}.py" for alias in node.names]
    return [file for file in files if file.is_file()]
