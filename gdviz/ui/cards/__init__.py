"""The four cards: each is a header of switches over one of its views."""
