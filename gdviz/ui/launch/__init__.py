"""Starting Qt and the window."""
