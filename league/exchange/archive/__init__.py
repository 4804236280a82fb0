"""A whole club as one JSON file, out of one installation and into another. docs/archive.md is its manual."""

from .exporting import download, export_club
from .importing import import_club, import_into
from .reading import MAX_BYTES, Archive, read_archive

__all__ = ["MAX_BYTES", "Archive", "download", "export_club", "import_club", "import_into", "read_archive"]
