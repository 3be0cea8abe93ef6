"""A matrix of heights in perspective."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.graphics import (
    Look,
    draw_polygons,
    draw_segments,
    draw_text,
    new_panel,
)
from rlike.graphics.colours import colour_codes
from rlike.graphics.marks import columns, recycled
from rlike.library.graphics.coordinates import written
from rlike.library.graphics.surfaces import on_grid, surface_of
from rlike.runtime import Dots, Invisible, builtin
from rlike.values import Array, Double, List, Promise, RError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LIGHT = np.array([-1, 2, 2]) / 3
"""From the upper left of the viewer."""


@builtin(
    "persp(x, y, z, ..., theta = 0, phi = 15, r = sqrt(3), d = 1, scale = TRUE, expand = 1,"
    " shade = NA, box = TRUE)",
    generic=True,
)
def persp(
    x: Promise | None,
    y: Promise | None,
    z: Promise | None,
    dots: Dots,
    theta: float,
    phi: float,
    r: float,
    d: float,
    expand: float,
    shade: float,
    scale: bool,
    box: bool,
) -> Invisible:
    """Draw a surface, turned by `theta` degrees and seen from `phi` degrees above."""
    surface = on_grid(surface_of(*(part.value() if part else None for part in (x, y, z))))
    look = Look.of(dots).otherwise(
        xlab=written(x), ylab=written(y) or "Y", zlab=written(z) or "Z", col="white", lwd=0.5
    )
    usual = (surface.x[[0, -1]], surface.y[[0, -1]], surface.span)
    ends = np.array(
        [look.limits(f"{name}lim") or span for name, span in zip("xyz", usual, strict=True)]
    )
    if (ends[:, 0] == ends[:, 1]).any():
        raise RError("invalid 'z' limits")
    spans = np.diff(ends).ravel()
    stretch = 2 / (spans if scale else spans.max()) * np.array([1, 1, expand])
    view = _view(ends, np.radians(theta), np.radians(phi), r + d, d, stretch)
    corners = _project(np.stack(np.meshgrid(*ends, indexing="ij"), axis=-1), view)
    frame = look.without("xlim", "ylim", "xlab", "ylab").but(axes=False, asp=1)
    axes = new_panel(frame, corners[..., 0].ravel(), corners[..., 1].ravel())
    if box:
        _draw_cage(axes, corners, ends, look)
    points = np.dstack([*np.meshgrid(*surface[:2], indexing="ij"), surface.z])
    _draw_facets(axes, points, view, shade, look)
    return Invisible(Double.from_array(view))


def _draw_cage(axes: Axes, corners: Array, ends: Array, look: Look) -> None:
    """The box around a surface, with a label on the lowest or leftmost edge in each direction."""
    for way, name in enumerate("xyz"):
        start, end = np.moveaxis(corners[..., :2], way, 0).reshape(2, 4, 2)
        edges = Look().but(col="gray60", lwd=0.7)
        draw_segments(axes, start[:, 0], start[:, 1], end[:, 0], end[:, 1], edges)
        middles = (start + end) / 2
        across, up = middles[middles[:, int(name != "z")].argmin()]
        side = 2 if name == "z" else 1 if abs(across) < 0.1 else 4 if across > 0 else 2
        span = "\n{:.4g} to {:.4g}".format(*ends[way]) * look.text("ticktype").startswith("d")
        beside = Look().but(pos=side, offset=1, xpd=True)
        draw_text(axes, [across], [up - 0.015], [look.text(f"{name}lab") + span], beside)


def _draw_facets(axes: Axes, points: Array, view: Array, shade: float, look: Look) -> None:
    """Paint the surface's quadrilaterals from the back to the front."""
    quads = np.stack([points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]], axis=2)
    quads = quads.transpose(1, 0, 2, 3).reshape(-1, 4, 3)
    fills = recycled(look.colours(), len(quads)).copy()
    if shade > 0:
        turned = quads @ view[:3, :3]
        normals = np.cross(turned[:, 2] - turned[:, 0], turned[:, 3] - turned[:, 1])
        lit = normals @ _LIGHT / np.linalg.norm(normals, axis=1)
        fills[:, :3] *= np.nan_to_num((0.5 + lit[:, None] / 2) ** (2 * shade))
    facets = _project(quads, view)
    order = np.argsort(facets[:, :, 2].mean(axis=1))[: np.isfinite(facets).all(axis=(1, 2)).sum()]
    painted = look.but(col=colour_codes(fills[order], alpha=True))
    draw_polygons(axes, list(facets[order, :, :2]), painted)


def _view(ends: Array, theta: float, phi: float, distance: float, d: float, scales: Array) -> Array:
    """The matrix that takes a row (x, y, z, 1) to the page, in homogeneous coordinates."""
    across, away = np.array([[np.cos(theta), np.sin(theta), 0], [-np.sin(theta), np.cos(theta), 0]])
    up = np.array([0, 0, 1])
    turn = np.c_[
        across, away * np.sin(phi) + up * np.cos(phi), up * np.sin(phi) - away * np.cos(phi)
    ]
    linear = scales[:, None] * turn
    affine = np.vstack([linear, -ends.mean(axis=1) @ linear - distance * up])
    return np.column_stack([affine, np.array([0, 0, 0, 1]) - affine[:, 2] / d])


def _project(points: Array, view: Array) -> Array:
    moved = points @ view[:3] + view[3]
    projected: Array = moved[..., :3] / moved[..., 3:]
    return projected


@builtin("trans3d(x, y, z, pmat)", package="grDevices")
def trans3d(x: Double, y: Double, z: Double, pmat: Double) -> List:
    """Where points in space fall on a `persp` plot."""
    if pmat.dim != (4, 4):
        raise RError("non-conformable arguments", hint="pmat is the matrix that persp() returns.")
    across, up, _ = _project(columns(x.data, y.data, z.data), pmat.array).T
    return List.named({"x": Double(across), "y": Double(up)})
