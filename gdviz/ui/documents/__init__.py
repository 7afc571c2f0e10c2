"""The open deck: editing, undo, saving and drafts."""
