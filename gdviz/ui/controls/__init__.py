"""Small widgets. Each reports what the user did, and is told what to show."""
