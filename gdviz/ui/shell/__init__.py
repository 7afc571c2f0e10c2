"""The main window: its layout, menus, keys, dialogs and presenter mode."""
