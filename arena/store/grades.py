"""The `grades` table. Each file holds whole games, and can be made again."""

from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arena.errors import RunError
from arena.store.schema import ANALYST, GRADES
from arena.store.shards import write_side_table
from engine.files import make_folder

GRADES_FOLDER = "grades"


def read_grades(run: Path, budget: int | None = None) -> pa.Table:
    """The latest analyst's, made with this budget or with the largest."""
    parts, seen = [GRADES.empty_table()], set()
    for part in filter(None, map(_read, _files(run))):
        if (
            first := tuple(part[key][0].as_py() for key in ("game", "budget", "analyst"))
        ) not in seen:
            seen.add(first)  # or a copied file would count twice
            parts.append(part)
    grades = pa.concat_tables(parts)
    grades = grades.filter(pc.field("analyst") == pc.max(grades["analyst"]))
    return grades.filter(
        pc.field("budget") == (pc.max(grades["budget"]) if budget is None else budget)
    )


def set_old_grades_aside(run: Path) -> None:
    """Move each other analyst's files to a folder, so that `grades/*.parquet` is never a mix."""
    for path in _files(run):
        if (part := _read(path)) and (analyst := part["analyst"][0].as_py()) != ANALYST:
            path.rename(make_folder(path.with_name(f"analyst-{analyst}")) / path.name)


def _files(run: Path) -> list[Path]:
    return sorted((run / GRADES_FOLDER).glob("[!.]*.parquet"))


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            part = file.read(use_threads=False)
        if "analyst" not in part.column_names:
            part = part.append_column("analyst", pa.repeat(1, len(part)))
        return part.select(GRADES.names).cast(GRADES)
    except (pa.ArrowException, OSError, KeyError, ValueError):
        raise RunError(f"{path} is damaged. Delete it, and its games are graded again.") from None


def write_grades(run: Path, grades: pa.Table) -> None:
    write_side_table(run, GRADES_FOLDER, f"{uuid4().hex[:12]}.parquet", grades)
