"""Tables on their way to another process."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa


@dataclass
class Packed:
    """Unpickles as its table. Pickling a table itself goes array by array, which is slower."""

    table: pa.Table

    def __reduce__(self) -> tuple[Callable[[bytes], pa.Table], tuple[bytes]]:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self.table.schema) as stream:
            stream.write_table(self.table)
        return _unpacked, (bytes(sink.getvalue()),)


def _unpacked(content: bytes) -> pa.Table:
    return pa.ipc.open_stream(content).read_all()
