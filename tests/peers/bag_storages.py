"""Writes bags in each storage through rosbags.

bag_storages.py whole FOLDER        numbered pairs as ROS 1, SQLite, split and packed bags
bag_storages.py unclosed FOLDER     the same, as a recorder that was killed leaves them
bag_storages.py rectified FOLDER    as RealSense's SDK and its ROS driver record
bag_storages.py seeds FOLDER        a few short ones for the fuzzer
bag_storages.py long PATH KIND GB   large frames, for scripts/bench-bag-seek
"""

import shutil
import sqlite3
import struct
import sys
from pathlib import Path

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

import ros_peers as peers
from ros_peers import HEIGHT, PERIOD, START, STORE, WIDTH

ROS1 = get_typestore(Stores.ROS1_NOETIC)
PAIRS = 24
# A counter whose bytes are Zstandard's mark, which must not pass for a packed message.
COUNTER = 0xFD2FB528


def to_ros1(value):
    kind = getattr(value, "__msgtype__", None)
    if kind is None:
        return value
    names = [name for name, _ in ROS1.fielddefs[kind][1]]
    return ROS1.types[kind](*(to_ros1(getattr(value, name.lower(), COUNTER)) for name in names))


def write_ros1(path, content, compression=None, after_image=b""):
    writer = rosbag1.Writer(path)
    writer.chunk_threshold = 6000
    if compression:
        writer.set_compression(writer.CompressionFormat[compression.upper()])
    with writer:
        connections = {}
        for time, topic, kind, data in content:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=ROS1)
            data = bytes(ROS1.serialize_ros1(to_ros1(STORE.deserialize_cdr(data, kind)), kind))
            writer.write(connections[topic], time, data + after_image * (kind == peers.IMAGE))


def write_ros2(path, content, mode="NONE", storage="SQLITE3"):
    """Gives its one file."""
    peers.write_with_rosbags(path, content, rosbag2.CompressionMode[mode], storage)
    return next(file for file in path.iterdir() if file.name != "metadata.yaml")


def numbered(encoding="bayer_rggb8", **options):
    return list(peers.messages(encoding, pairs=range(PAIRS), **options))


def write_whole(folder):
    content = numbered()
    for compression in (None, "bz2", "lz4"):
        write_ros1(folder / f"ros1-{compression}.bag", content, compression)
    write_ros1(folder / "ros1-png.bag", numbered("mono16", png=True))
    write_ros1(folder / "ros1-unnamed", numbered("bgr8"))
    for mode in ("NONE", "MESSAGE", "FILE"):
        write_ros2(folder / f"sqlite-{mode}", content, mode)
    write_ros2(folder / "sqlite-large", numbered("rgb16"))
    write_ros2(folder / "mcap-FILE", content, "FILE", "MCAP")
    shutil.copy(folder / "sqlite-NONE" / "sqlite-NONE.db3", folder / "what? 100%#.db3")

    # An odd cut, so that one pair has an eye in each part.
    parts = {2: content[:41], 10: content[41:]}
    for name, mode in (("ros1-split", None), ("sqlite-split", "NONE"), ("packed-split", "FILE")):
        (folder / name).mkdir()
        (folder / name / "notes.txt").write_text("first take")
        for number, part in parts.items():
            target = folder / name / f"take_{number}"
            if mode:
                file = write_ros2(target, part, mode)
                file.rename(folder / name / file.name)
                shutil.rmtree(target)
            else:
                write_ros1(target.with_suffix(".bag"), part, "lz4")
    shutil.copy(folder / "ros1-split" / "take_2.bag", folder / "ros1-split" / "take_2.orig.bag")


def unclose(path):
    """With no index. `rosbag record` also writes a chunk's lengths only once it is full."""
    data = bytearray(path.read_bytes())

    def clear(field, length, start=0):
        at = data.index(field, start) + len(field)
        data[at : at + length] = bytes(length)

    with rosbag1.Reader(path) as reader:
        last = reader.chunk_infos[-1].pos
        chunk = reader.chunks[last]
    for field, length in ((b"index_pos=", 8), (b"conn_count=", 4), (b"chunk_count=", 4)):
        clear(field, length)
    clear(b"size=", 8, last)
    path.write_bytes(data[: chunk.datapos + chunk.datasize])


def write_unclosed(folder):
    for compression in (None, "lz4"):
        write_ros1(folder / f"{compression}.bag.active", numbered(), compression)
        unclose(folder / f"{compression}.bag.active")

    # The later messages are only in the write-ahead log.
    file = write_ros2(folder / "closed", numbered())
    database = sqlite3.connect(file, isolation_level=None)
    later = database.execute("SELECT * FROM messages WHERE id > 50").fetchall()
    database.execute("DELETE FROM messages WHERE id > 50")
    database.execute("PRAGMA journal_mode = WAL")
    database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", later)
    shutil.copytree(file.parent, folder / "killed", ignore=shutil.ignore_patterns("*.yaml"))
    database.close()


def serialized(time, topic, message):
    kind = message.__msgtype__
    return time, topic, kind, bytes(STORE.serialize_cdr(message, kind))


def header_at(time):
    stamp = STORE.types["builtin_interfaces/msg/Time"](*divmod(time, 10**9))
    return STORE.types["std_msgs/msg/Header"](stamp, "1")


def sdk_messages():
    """Log times start at zero, P is empty, and each stream's place is on a topic of its own."""
    streams = ["0/Infrared_1", "0/Infrared_2", "0/Depth_0", "1/Color_0"]
    for eye, (stream, x) in enumerate(zip(streams, (0, -0.05, 0, 0.015), strict=True)):
        place = f"/device_0/sensor_{stream}"
        info = peers.camera_info(header_at(0), 0)
        info.distortion_model, info.r, info.p = "Brown Conrady", np.zeros(9), np.zeros(12)
        yield serialized(1, f"{place}/info/camera_info", info)
        shift = STORE.types["geometry_msgs/msg/Vector3"](x, 0, 0)
        turn = STORE.types["geometry_msgs/msg/Quaternion"](0, 0, 0, 1)
        yield serialized(
            1, f"{place}/tf/0", STORE.types["geometry_msgs/msg/Transform"](shift, turn)
        )
        for pair in range(3):
            image = peers.image(header_at(START + pair * PERIOD), pair, eye, "8UC1", False, False)
            yield serialized((pair + 1) * PERIOD, f"{place}/image/data", image)


def driver_messages(right_centre=12):
    """K and D describe the raw frames, as ROS asks, and P the rectified ones."""
    for pair in range(3):
        time = START + pair * PERIOD
        for eye in range(2):
            info = peers.camera_info(header_at(time), eye)
            info.d[0], info.p[3], info.p[6] = -0.2, -1.6 * eye, (12, right_centre)[eye]
            image = peers.image(header_at(time), pair, eye, "mono8", False, False)
            yield serialized(time, f"/camera/infra{eye + 1}/camera_info", info)
            yield serialized(time, f"/camera/infra{eye + 1}/image_rect_raw", image)


def write_rectified(folder):
    # The SDK ends each image with its depth unit.
    write_ros1(folder / "sdk.bag", sdk_messages(), "lz4", struct.pack("<f", 0.001))
    write_ros1(folder / "driver.bag", driver_messages())
    write_ros2(folder / "driver", driver_messages())
    write_ros1(folder / "unaligned.bag", driver_messages(right_centre=15))


def write_seeds(folder):
    content = list(peers.messages(pairs=range(1)))
    for compression in (None, "bz2", "lz4"):
        (folder / f"{compression}.bag").unlink(missing_ok=True)
        write_ros1(folder / f"{compression}.bag", content, compression)
    file = write_ros2(folder / "sqlite", content)
    database = sqlite3.connect(file, isolation_level=None)
    database.executescript("DROP TABLE message_definitions; PRAGMA page_size = 512; VACUUM")
    database.close()
    file.replace(folder / file.name)
    shutil.rmtree(file.parent)


def write_long(path, kind, gigabytes):
    """Noise, but each frame starts with twice its pair's number, plus its eye."""
    width, height = 40 * WIDTH, 40 * HEIGHT
    pixels = np.random.default_rng(1).integers(0, 256, width * height, np.uint8)

    def content():
        for number in range(int(float(gigabytes) * 1e9 / pixels.size / 2) * 2):
            pixels[:4].view("<u4")[0] = number
            time = START + number // 2 * PERIOD
            fields = (header_at(time), height, width, "mono8", False, width, pixels)
            topic = f"/cam{number % 2}/image_raw"
            yield serialized(time, topic, STORE.types[peers.IMAGE](*fields))

    if kind in ("sqlite3", "mcap"):
        write_ros2(path, content(), storage=kind.upper())
    else:
        write_ros1(path, content(), None if kind == "plain" else kind)


if __name__ == "__main__":
    command, target, *rest = sys.argv[1:]
    globals()[f"write_{command}"](Path(target), *rest)
