"""Reads a PLY file with plyfile, and writes x, y, z, red, green and blue as rows of floats.

read_cloud.py CLOUD.ply FLOATS
"""

import sys

import numpy as np
from plyfile import PlyData

vertices = PlyData.read(sys.argv[1])["vertex"]
columns = [vertices[name] for name in ("x", "y", "z", "red", "green", "blue")]
np.column_stack(columns).astype(np.float32).tofile(sys.argv[2])
