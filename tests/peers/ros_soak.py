"""Runs a publisher and a subscriber while rclpy nodes come and go, and fails if either grows.

ros_soak.py PROGRAM SECONDS
"""

import itertools
import os
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

import numpy as np
from sensor_msgs.msg import Image, PointCloud2

from ros_live import FILES, PAIRS, PROGRAM, write_files
from ros_nodes import (
    BEST_EFFORT,
    RELIABLE,
    SIDES,
    Running,
    choose_domain,
    collect,
    ros_node,
    spin_until,
    stamped,
    to_image,
)

MOST_GROWTH_MB = 3
MOST_NEW_DESCRIPTORS = 2


def usage(program):
    """Megabytes of its own, without the fixed blocks of shared memory, and open descriptors."""
    folder = Path(f"/proc/{program.process.pid}")
    kilobytes = (folder / "status").read_text().split("RssAnon:")[1].split()[0]
    return int(kilobytes) / 1000, len(os.listdir(folder / "fd"))


def visit(qos, programs):
    """A new node takes from the publisher, and feeds the subscriber with stamps that start again."""
    with ros_node() as node:
        eyes = [node.create_publisher(Image, f"/cam/{side}/image_raw", qos) for side in SIDES]
        heard = [
            collect(node, Image, "/rig/right/image_rect_color", qos),
            collect(node, PointCloud2, "/rig/points2"),
            collect(node, Image, "/again/left/image_rect", qos),
        ]
        stamps = itertools.count(10**9, 10**8)
        due = 0

        def step():
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + 0.1
                image = stamped(to_image(np.zeros((120, 160), np.uint8)), next(stamps))
                for eye in eyes:
                    eye.publish(image)

        spin_until(node, lambda: min(map(len, heard)) >= PAIRS, step)
        return [usage(program) for program in programs]


def main(seconds):
    choose_domain()
    publish = (PROGRAM, "publish", "--engine", "cpu")
    write_files()
    files = (*FILES, "--fps", 5, "--disparities", 16)
    eyes = [f"ros2:/cam/{side}/image_raw" for side in SIDES]
    with (
        Running(*publish, *files, "--to", "ros2:/rig") as publisher,
        Running(*publish, *eyes, "--to", "ros2:/again") as subscriber,
    ):
        visits, end = [], time.monotonic() + seconds
        while time.monotonic() < end or len(visits) < 6:
            visits.append(visit((RELIABLE, BEST_EFFORT)[len(visits) % 2], (publisher, subscriber)))
        publisher.interrupt()
        subscriber.interrupt()
    # The first third warms up.
    third, flat = len(visits) // 3, True
    for place, name in enumerate(("publisher", "subscriber")):
        early, late = (
            [median(each[place][kind] for each in part) for kind in (0, 1)]
            for part in (visits[third : 2 * third], visits[-third:])
        )
        print(
            f"{name}: {early[0]:.1f} to {late[0]:.1f} MB, {early[1]:.0f} to {late[1]:.0f} "
            f"descriptors, over {len(visits)} nodes"
        )
        flat &= late[0] - early[0] <= MOST_GROWTH_MB and late[1] - early[1] <= MOST_NEW_DESCRIPTORS
    return 0 if flat else "the memory or the descriptors grow"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work, chdir(work):
        sys.exit(main(float(sys.argv[2])))
