from gdviz.pictures.frame import Frame

__all__ = ["Frame"]
