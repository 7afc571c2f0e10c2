"""Features that are the pixels of an image. Their names say so, and survive saving and import."""

import re

_PIXEL = re.compile(r"pixel_([0-9]{1,3})_([0-9]{1,3})")


def pixel_names(rows: int, columns: int) -> tuple[str, ...]:
    return tuple(f"pixel_{row}_{column}" for row in range(rows) for column in range(columns))


def image_shape(features: tuple[str, ...]) -> tuple[int, int] | None:
    """The rows and columns of the image whose pixels these are, row by row from the top left."""
    if not (last := _PIXEL.fullmatch(features[-1])):
        return None
    rows, columns = int(last[1]) + 1, int(last[2]) + 1
    whole = rows * columns == len(features) and features == pixel_names(rows, columns)
    return (rows, columns) if whole else None
