"""From a changed scene to frames: worker threads, the playhead and what the views are given."""
