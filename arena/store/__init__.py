"""The run folder: its manifest, its Parquet shards, and reading them back."""
