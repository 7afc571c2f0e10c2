"""What the window shows, computed piece by piece and cached. No Qt."""
