"""Replaces a file of grey bytes, stored by rows, with OpenCV's edges. See canny-agreement.R.

python3 bench/canny_agreement.py FILE ROWS SIGMA LOW HIGH
"""

import math
import sys

import cv2
import numpy as np

image = np.fromfile(sys.argv[1], np.uint8).reshape(int(sys.argv[2]), -1)
sigma, low, high = map(float, sys.argv[3:])
taps = 2 * math.ceil(3 * sigma) + 1
smooth = cv2.GaussianBlur(image, (taps, taps), sigma, borderType=cv2.BORDER_REPLICATE)
cv2.Canny(smooth, low, high, L2gradient=True).tofile(sys.argv[1])
