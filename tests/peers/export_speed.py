"""Times `stereoscope export` against a plain OpenCV loop. See scripts/bench-export."""

import pathlib
import subprocess
import sys
import tempfile
import time

import cv2
import numpy as np

WIDTH, HEIGHT, PAIRS = 2448, 2048, 16
EYES = ("left", "right")


def write_frames(photos, folder):
    """RGGB mosaics of the photographs in a grid, moving, with a sensor's noise."""
    tiles = [cv2.imread(photo)[:480, :480] for photo in photos]
    rows = [np.hstack([tiles[(3 * y + x) % len(tiles)] for x in range(6)]) for y in range(5)]
    scene = np.vstack(rows)
    random = np.random.default_rng(1)
    for pair in range(PAIRS):
        for shift, eye in enumerate(EYES):
            view = scene[3 * pair :, 7 * pair + 40 * shift :][:HEIGHT, :WIDTH]
            mosaic = view[..., 1].astype(float)
            mosaic[::2, ::2] = view[::2, ::2, 2]
            mosaic[1::2, 1::2] = view[1::2, 1::2, 0]
            mosaic += random.normal(0, 1.5, mosaic.shape)
            cv2.imwrite(f"{folder}/{eye}_{pair:06}.pgm", mosaic.clip(0, 255).round().astype("u1"))


def write_maps(folder):
    size = (WIDTH, HEIGHT)
    camera = np.array([[1700, 0, WIDTH / 2], [0, 1700, HEIGHT / 2], [0, 0, 1]])
    maps = {}
    for turn, eye in zip((0.01, -0.01), EYES, strict=True):
        rotation = cv2.Rodrigues(np.full(3, turn))[0]
        maps[f"{eye}_x"], maps[f"{eye}_y"] = cv2.initUndistortRectifyMap(
            camera, np.array([-0.25, 0.08, 0, 0]), rotation, camera, size, cv2.CV_32FC1
        )
    np.savez(folder / "maps.npz", **maps)


def plain_loop(folder, output):
    output.mkdir()
    maps = dict(np.load(folder / "maps.npz"))
    for pair in range(PAIRS):
        for eye in EYES:
            raw = cv2.imread(f"{folder}/{eye}_{pair:06}.pgm", cv2.IMREAD_UNCHANGED)
            colour = cv2.cvtColor(raw, cv2.COLOR_BayerBG2BGR)
            picture = cv2.remap(colour, maps[f"{eye}_x"], maps[f"{eye}_y"], cv2.INTER_LINEAR)
            cv2.imwrite(f"{output}/{eye}_{pair:06}.png", picture)


def main(program, *photos):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        write_frames(photos, folder)
        write_maps(folder)

        def export(folder, output):
            sources = [f"{folder}/{eye}_*.pgm" for eye in EYES]
            options = ["--bayer", "rggb", "--demosaic", "bilinear", "--maps", folder / "maps.npz"]
            subprocess.run([program, "export", "-q", *sources, *options, "-o", output], check=True)

        plain = None
        for label, work in (("python", plain_loop), ("png", export), ("video.mp4", export)):
            output = folder / label
            start = time.perf_counter()
            work(folder, output)
            rate = PAIRS / (time.perf_counter() - start)
            size = sum(
                f.stat().st_size for f in (output.iterdir() if output.is_dir() else [output])
            )
            plain = plain or (rate, size)
            print(
                f"{label:10} {rate:5.2f} pairs/s, {rate / plain[0]:.2f} times Python's;",
                f"{size / 1e6:4.0f} MB, {size / plain[1]:.2f} times",
            )
        for theirs in (folder / "python").iterdir():
            ours = cv2.imread(str(folder / "png" / theirs.name))
            if cv2.absdiff(ours, cv2.imread(str(theirs))).mean() > 0.5:
                sys.exit(f"{theirs.name} differs from the plain loop's")


if __name__ == "__main__":
    main(*sys.argv[1:])
