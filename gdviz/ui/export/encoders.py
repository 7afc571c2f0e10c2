"""Turns frames into GIF or MP4, one at a time, so that only the encoded film is kept."""

import io
from collections.abc import Sequence
from fractions import Fraction
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

from gdviz.common.arrays import blocks

Pixels = NDArray[np.uint32]  # rows of 0xRRGGBB

_UNCHANGED = 255  # the palette's transparent entry


def why_no_mp4() -> str | None:
    return (
        None if find_spec("av") else "MP4 needs the video extra, which bundles lack: pip install av"
    )


def pixels_of(image: QImage) -> Pixels:
    pixels: Pixels = np.frombuffer(image.constBits(), np.uint32)
    return pixels.reshape(image.height(), -1) & np.uint32(0xFFFFFF)


class Gif:
    """One palette serves every frame, and a frame holds only the pixels that changed."""

    def __init__(self, samples: Sequence[Pixels], kept: Sequence[str]) -> None:
        """The palette suits `samples`, and has the colours `kept` exactly."""
        self._palette = _palette(samples, kept)
        self._entries = np.zeros(1 << 24, np.uint8)  # by colour: 1 + its entry, once it is known
        self._shown = np.full_like(samples[0], 1 << 24)
        page = Image.new("P", samples[0].shape[::-1])
        page.putpalette(self._palette.astype(np.uint8).tobytes().ljust(768, b"\0"))
        self._parts: list[bytes] = GifImagePlugin.getheader(page, info={"loop": 0})[0]

    def add(self, pixels: Pixels, milliseconds: int) -> None:
        changed, self._shown = pixels != self._shown, pixels
        changed[0, 0] |= not changed.any()  # a frame needs a pixel
        rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        entries = np.full(changed[box].shape, _UNCHANGED, np.uint8)
        entries[changed[box]] = self._nearest(pixels[box][changed[box]])
        self._parts += GifImagePlugin.getdata(
            Image.fromarray(entries),
            (int(columns[0]), int(rows[0])),
            duration=milliseconds,
            transparency=_UNCHANGED,
            disposal=1,
        )

    def finish(self) -> bytes:
        return b"".join([*self._parts, b";"])

    def _nearest(self, colors: Pixels) -> NDArray[np.uint8]:
        """Pillow's own search drops two bits a channel, which turns a white page grey."""
        new = np.unique(colors[self._entries[colors] == 0])
        lengths = (self._palette**2).sum(axis=1)
        for some in blocks(len(new), 2000):
            distances = lengths - 2 * _channels(new[some]) @ self._palette.T
            self._entries[new[some]] = 1 + distances.argmin(axis=1)
        return self._entries[colors] - 1


class Mp4:
    """H.264 at a constant frame rate, which is what slide programs play."""

    def __init__(self, size: tuple[int, int], milliseconds: int) -> None:
        import av

        self._buffer, self._milliseconds = io.BytesIO(), milliseconds
        self._film = av.open(self._buffer, "w", format="mp4")
        rate, options = Fraction(1000, milliseconds), {"crf": "18", "preset": "veryfast"}
        self._stream = self._film.add_stream("libx264", rate, options)
        codec = self._stream.codec_context
        codec.width, codec.height = self._width, self._height = size[0] // 2 * 2, size[1] // 2 * 2
        codec.pix_fmt = "yuv420p"  # halves the colour's resolution, so sides must be even

    def add(self, pixels: Pixels, milliseconds: int) -> None:
        import av

        even = pixels[: self._height, : self._width].astype("<u4")
        for _ in range(milliseconds // self._milliseconds):
            frame = av.VideoFrame.from_ndarray(even[..., None].view(np.uint8), format="bgra")
            self._film.mux(self._stream.encode(frame))

    def finish(self) -> bytes:
        self._film.mux(self._stream.encode())
        self._film.close()
        return self._buffer.getvalue()


def _channels(colors: Pixels) -> NDArray[np.float32]:
    return (colors[:, None] >> np.array([16, 8, 0]) & 255).astype(np.float32)


def _palette(samples: Sequence[Pixels], kept: Sequence[str]) -> NDArray[np.float32]:
    stride = 1 + samples[0].size // 200_000
    seen = np.concatenate([sample.ravel()[::stride] for sample in samples])
    colors, counts = np.unique(seen, return_counts=True)
    flat = colors[counts > len(seen) / 1000]  # such as a map's bands, which differ little
    flat = np.intersect1d(flat, colors[counts.argsort()[-24:]])
    exact = np.union1d(flat, [int(color[1:], 16) for color in kept]).astype(np.uint32)
    # By the root of their area, or wide fields would leave no colours for thin lines and text.
    weighted = _channels(np.repeat(colors, np.sqrt(counts).astype(int))).astype(np.uint8)
    found = Image.fromarray(weighted[None]).quantize(_UNCHANGED - len(exact)).getpalette()
    return np.vstack([_channels(exact), np.reshape(found or [], (-1, 3))]).astype(np.float32)
