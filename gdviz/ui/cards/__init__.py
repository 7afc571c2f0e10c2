"""The four cards of the stage: each is a header of switches over one of its views."""
