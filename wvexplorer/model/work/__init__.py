"""Where a build's shards are worked on and kept: in memory, on disk, or on a cluster."""
