"""Reading and writing: scene files, tables, traces and scripts."""
