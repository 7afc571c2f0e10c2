"""Renders lit meshes with contour lines, off screen.

An OpenGL widget would have Qt recreate the window, and composite every other view through OpenGL
from then on. An image costs the window nothing, and serves exports too.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from OpenGL import GL
from pyqtgraph.opengl import GLMeshItem, MeshData, shaders
from PySide6.QtCore import QCoreApplication, QSize
from PySide6.QtGui import QColor, QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

from gdviz.common.arrays import Array
from gdviz.ui.views.three_d.camera import USUAL_ANGLES, Camera, Sight
from gdviz.ui.views.three_d.terrain import TOP

_MOST_PIXELS = 10_000_000  # a larger picture is rendered at this size and stretched
_ROUGH_PIXELS = 110_000  # the same while it moves: software OpenGL pays for every pixel

# Light is worked out at the vertices, for both faces: there are far fewer of them than pixels.
_VERTEX = """#version 120
uniform mat4 u_mvp;
uniform mat3 u_normal;
uniform float u_shade[3], u_light[3];
attribute vec4 a_position;
attribute vec3 a_normal;
attribute vec4 a_color;
varying vec4 v_front;  // a colour, and the count of contours
varying vec4 v_back;  // a colour, and the height
const vec3 LAMP = vec3(-0.50, 0.70, 0.51);
vec3 shaded(vec3 normal, float brightness) {
    float lit = smoothstep(-0.55, 1.0, dot(normal, LAMP)) * brightness;
    float gloss = pow(max(dot(normal, normalize(LAMP + vec3(0, 0, 1))), 0.0), 24.0);
    vec3 shade = vec3(u_shade[0], u_shade[1], u_shade[2]);
    vec3 color = a_color.rgb * mix(shade, vec3(u_light[0]), lit) + u_light[1] * lit;
    return min(color + u_light[2] * gloss, 1.0);
}
void main() {
    vec3 normal = u_normal * a_normal;
    v_front = vec4(shaded(normal, 1.0), a_color.a);
    v_back = vec4(shaded(-normal, 0.7), a_position.z);
    gl_Position = u_mvp * a_position;
}
"""
# The fourth part of the colour that comes out carries the depth.
_FRAGMENT = """#version 120
uniform float u_top[1], u_line[5];
varying vec4 v_front;
varying vec4 v_back;
void main() {
    float pitch = max(length(vec2(dFdx(v_front.a), dFdy(v_front.a))), 1e-9);
    float away = abs(fract(v_front.a) - 0.5) / pitch;
    float line = clamp(0.5 * u_line[4] + 0.5 - away, 0.0, 1.0);
    line *= u_line[3] * (1.0 - smoothstep(0.15, 0.6, pitch * u_line[4]));
    if (v_back.a > u_top[0]) discard;
    vec3 color = gl_FrontFacing ? v_front.rgb : v_back.rgb;
    gl_FragColor = vec4(mix(color, vec3(u_line[0], u_line[1], u_line[2]), line), gl_FragCoord.z);
}
"""


@dataclass(frozen=True)
class Finish:
    line: QColor  # of the contours
    line_width: float
    shade: tuple[float, float, float] = (1.0, 1.0, 1.0)  # multiplies the colour in the shade
    light: float = 1.0  # and in the light
    glow: float = 0.0  # is added in the light
    gloss: float = 0.0


class Mesh(MeshData):
    """A mesh over a grid, with a hole wherever a point is NaN. Arrays go by row and column.

    A contour is drawn where `levels` is halfway between two whole numbers.
    """

    def __init__(self, points: Array, colors: Array, levels: Array, finish: Finish) -> None:
        blank = np.isnan(points[..., 2])
        index = np.arange(blank.size, dtype=np.uint32).reshape(blank.shape)
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        faces = np.dstack([a, b, c, a, c, d]).reshape(-1, 3)
        if blank.any():
            faces = faces[~blank.ravel()[faces].any(axis=1)]
        up, right = np.array(np.gradient(points[..., 2], points[:, 0, 1], points[0, :, 0]))
        normals = np.dstack([-_mended(right), -_mended(up), np.ones(blank.shape)])
        normals /= np.sqrt(np.einsum("ijk,ijk->ij", normals, normals))[..., None]
        self._normals, self.finish = normals.reshape(-1, 3).astype(np.float32), finish
        tinted = np.dstack([colors, levels]).reshape(-1, 4)
        super().__init__(points.reshape(-1, 3), faces, vertexColors=tinted)

    def vertexNormals(self, indexed: None = None) -> np.ndarray:
        """pyqtgraph would find them in a Python loop."""
        return self._normals


def _mended(slopes: Array) -> Array:
    """Beside a hole, a neighbour's slope stands in."""
    for axis, shift in ((0, 1), (0, -1), (1, 1), (1, -1)):
        if (missing := np.isnan(slopes)).any():
            slopes = np.where(missing, np.roll(slopes, shift, axis), slopes)
    return np.nan_to_num(slopes)


class _Item(GLMeshItem):
    """Takes its matrices from a camera, where pyqtgraph would ask a widget."""

    camera: Camera

    def modelViewMatrix(self) -> QMatrix4x4:
        return QMatrix4x4(*self.camera.view.ravel().tolist())

    def mvpMatrix(self) -> QMatrix4x4:
        # Upside down, because OpenGL's rows run upward and an image's downward.
        matrix = np.diag([1, -1, 1, 1]) @ self.camera.projection @ self.camera.view
        return QMatrix4x4(*matrix.ravel().tolist())


class Renderer:
    def __init__(self) -> None:
        application = QCoreApplication.instance()
        self._context = QOpenGLContext(application)
        self._context.create()
        self._surface = QOffscreenSurface(None, application)
        self._surface.setFormat(self._context.format())
        self._surface.create()
        stages = [shaders.VertexShader(_VERTEX), shaders.FragmentShader(_FRAGMENT)]
        self._program = shaders.ShaderProgram("gdviz", stages, {"u_top": [TOP + 1e-4]})
        self._items = [_Item(shader=self._program) for _ in range(2)]
        self._buffers: dict[int, QOpenGLFramebufferObject] = {}  # by their samples a pixel

    def render(
        self, meshes: list[Mesh], camera: Camera, ratio: float, paper: str, *, rough: bool
    ) -> tuple[QImage, Sight]:
        """The picture, with `ratio` pixels to each of the camera's, and what is hidden in it."""
        if not self._context.makeCurrent(self._surface):
            raise RuntimeError("the context cannot be used")
        longest = GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE)
        most = _ROUGH_PIXELS if rough else _MOST_PIXELS
        ratio = min(ratio, longest / camera.size.max(), (most / camera.size.prod()) ** 0.5)
        width, height = (max(round(side * ratio), 4) for side in camera.size.tolist())
        smooth = not rough and QOpenGLFramebufferObject.hasOpenGLFramebufferBlit()
        plain, target = (self._buffer(QSize(width, height), n) for n in (0, 4 * smooth))
        target.bind()
        GL.glViewport(0, 0, width, height)
        GL.glFrontFace(GL.GL_CW)
        GL.glClearColor(*_parts(QColor(paper)))
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        for item, mesh in zip(self._items, meshes, strict=False):
            self._draw(item, mesh, camera, ratio)
        if target is not plain:
            QOpenGLFramebufferObject.blitFramebuffer(plain, target)
            plain.bind()
        image = QImage(width, height, QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.bits(), dtype=np.uint8).reshape(height, width, 4)
        GL.glReadPixels(0, 0, width, height, GL.GL_BGRA, GL.GL_UNSIGNED_BYTE, pixels)
        self._context.doneCurrent()
        depths, pixels[..., 3] = pixels[..., 3].copy(), 255
        return image, Sight(camera, depths)

    def _draw(self, item: _Item, mesh: Mesh, camera: Camera, ratio: float) -> None:
        if not len(mesh.faces()):
            return
        if item.opts["meshdata"] is not mesh:
            item.setMeshData(meshdata=mesh)
        item.camera, finish = camera, mesh.finish
        self._program["u_line"] = [*_parts(finish.line), finish.line_width * ratio]
        self._program["u_shade"] = finish.shade
        self._program["u_light"] = finish.light, finish.glow, finish.gloss
        item.paint()

    def _buffer(self, size: QSize, samples: int) -> QOpenGLFramebufferObject:
        if samples not in self._buffers or self._buffers[samples].size() != size:
            form = QOpenGLFramebufferObjectFormat()
            form.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
            form.setSamples(samples)
            self._buffers[samples] = QOpenGLFramebufferObject(size, form)
        if not self._buffers[samples].isValid():
            raise RuntimeError("there is no framebuffer")
        return self._buffers[samples]


def _parts(color: QColor) -> list[float]:
    return [color.redF(), color.greenF(), color.blueF(), color.alphaF()]


@cache
def renderer() -> Renderer:
    """The one that all views share. It has drawn something, or else this raises."""
    points = np.dstack([*np.meshgrid([-1.0, 1.0], [-1.0, 1.0]), np.zeros((2, 2))])
    mesh = Mesh(points, np.zeros((2, 2, 3)), np.zeros((2, 2)), Finish(QColor("black"), 1.0))
    camera = Camera(USUAL_ANGLES, np.ones(2), (16, 16), np.zeros(4))
    made = Renderer()
    _, sight = made.render([mesh], camera, 1.0, "white", rough=False)
    if sight.depths.min() == 255:
        raise RuntimeError("it draws nothing")
    return made
