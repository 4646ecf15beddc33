"""One stored game at a time: finding it, showing it, exporting it and playing it again."""
