"""Files: reading those that people write, however they were saved, and writing ours safely."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from engine.files.cache import cache_path, made_once, writable
    from engine.files.document import Document
    from engine.files.fields import (
        Misfit,
        Real,
        Section,
        Text,
        Whole,
        describe,
        first_fault,
        fold,
        one_of,
        typed,
    )
    from engine.files.lines import cgp_lines, stream_lines
    from engine.files.text import decode, has_suffix, missing_file, read_bytes
    from engine.files.writing import atomic_write, check_writable, make_folder, write_json
