"""Telling an SMCDEL file from a model file, without loading its reader."""

import re

from kripke.formats.documents import FilePath, as_path, read_text


def is_smcdel(source: FilePath) -> bool:
    path = as_path(source)
    if path.suffix.lower() in (".json", ".toml") or not path.is_file():
        return False
    return ".smcdel" in path.name.lower() or bool(re.match(r"(?:\s|--.*\n)*+(?i:VARS)\b(?!\s*[=.])", read_text(path)))
