"""The peers of maps.R."""

import math
from typing import Any

import numpy as np

from inputs import normal_matrix, uniforms
from peers import row


def road_map(n: int) -> dict[str, Any]:
    m = math.ceil(n / 100)
    start = uniforms(2 * m, 2)
    end = start + (uniforms(2 * m, 3) - 0.5) * 2 / math.sqrt(m)
    return {"points": uniforms(2 * n).reshape(2, n), "ends": np.append(start, end).reshape(4, m)}


@row("nearest", road_map, engines=("torch.compile",), answer=lambda found: found[0])
def all_pairs(xp: Any, points: Any, ends: Any) -> Any:
    dx, dy = ends[2] - ends[0], ends[3] - ends[1]
    x, y = points[0][:, None] - ends[0], points[1][:, None] - ends[1]
    t = ((x * dx + y * dy) * (1 / (dx * dx + dy * dy))).clamp(0, 1)
    least, segment = ((x - t * dx) ** 2 + (y - t * dy) ** 2).min(1)
    return xp.sqrt(least), segment


def terraces(n: int) -> dict[str, Any]:
    i, j = np.ogrid[1:n + 1, 1:n + 1]
    height = np.sin(i / 37) + np.cos(j / 53) + np.sin((i + j) / 91)
    levels = np.round(138 + 20 * np.floor(1.5 * height) + 8 * normal_matrix(n, n))
    return {"image": levels.clip(0, 255).astype(np.uint8)}


@row("canny", terraces, engines=("numpy",), answer=lambda edges: np.mean(edges > 0))
def opencv_canny(xp: Any, image: Any) -> Any:
    import cv2

    smooth = cv2.GaussianBlur(image, (11, 11), 1.4, borderType=cv2.BORDER_REPLICATE)
    return cv2.Canny(smooth, 25, 45, L2gradient=True)
