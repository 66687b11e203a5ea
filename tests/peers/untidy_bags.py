"""Writes MCAP bags of numbered pairs with faulty stamps or a changing CameraInfo.

untidy_bags.py FOLDER
"""

import sys
from pathlib import Path

import ros_peers as peers
from ros_peers import PERIOD, START, STORE

PAIRS = 24


def messages(stamp_of, moved_from=PAIRS):
    """Pair n is taken at START + n * PERIOD. From `moved_from` on, P's centre moves by a pixel."""
    for pair in range(PAIRS):
        for eye, place in enumerate(("/left", "/right")):
            taken = START + pair * PERIOD
            stamp = divmod(stamp_of(pair, eye, taken), 10**9)
            time = STORE.types["builtin_interfaces/msg/Time"](*stamp)
            header = STORE.types["std_msgs/msg/Header"](time, "camera")
            info = peers.camera_info(header, eye)
            info.p[2] -= pair >= moved_from
            image = peers.image(header, pair, eye, "mono8", png=False, big_endian=False)
            for topic, message in (("image_raw", image), ("camera_info", info)):
                kind = message.__msgtype__
                data = bytes(STORE.serialize_cdr(message, kind))
                yield taken + (5 + eye) * 10**6, f"{place}/{topic}", kind, data


def write_times(folder):
    stamps = {
        "ahead": lambda _, eye, taken: taken + eye * 8 * PERIOD,
        "uptime": lambda _, eye, taken: taken - eye * (START - 77 * 10**9),
        "repeated": lambda pair, _, taken: taken - (pair in (3, 9)) * PERIOD,
        "some-empty": lambda pair, eye, taken: 0 if (pair, eye) in ((0, 0), (7, 1)) else taken,
        "all-empty": lambda *_: 0,
        "whole-seconds": lambda _, __, taken: taken - taken % 10**9,
    }
    for name, stamp_of in stamps.items():
        peers.write_with_mcap(folder / f"{name}.mcap", messages(stamp_of))
    peers.write_with_mcap(folder / "moved.mcap", messages(lambda _, __, taken: taken, 10))
    peers.write_with_mcap(folder / "moved-unstamped.mcap", messages(lambda *_: 0, 10))


if __name__ == "__main__":
    write_times(Path(sys.argv[1]))
