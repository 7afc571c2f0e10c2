"""A deck as one web page: every frame is computed beforehand, and a small player draws them."""

from gdviz.files.web.page import embedded_player, write_page

__all__ = ["embedded_player", "write_page"]
