"""Reads and writes ROS 2 bags through the mcap and rosbags packages, as peers of our own code.

ros_peers.py read FILE...     prints, as JSON, what each package finds in each file
ros_peers.py write FOLDER     writes bags of numbered pairs, in many layouts
ros_peers.py copy FROM TO     rewrites a file, keeping its header and messages
ros_peers.py seeds FOLDER     writes a few short ones for the fuzzer
"""

import itertools
import json
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
from mcap.reader import NonSeekingReader, SeekingReader
from mcap.writer import CompressionType, IndexType, Writer
from rosbags import rosbag2
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

STORE = get_typestore(Stores.ROS2_HUMBLE)
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
STRING = "std_msgs/msg/String"
WIDTH, HEIGHT, PAIRS = 32, 24, 6
START, PERIOD = 1_700_000_000 * 10**9, 50_000_000


def describe(message):
    if message.__msgtype__ == STRING:
        return json.loads(message.data)
    found = {"stamp": message.header.stamp.sec * 10**9 + message.header.stamp.nanosec}
    found |= {"frame": message.header.frame_id, "width": message.width, "height": message.height}
    if message.__msgtype__ == CAMERA_INFO:
        matrices = {name: getattr(message, name).tolist() for name in "dkrp"}
        return found | matrices | {"model": message.distortion_model}
    word = ">u2" if message.is_bigendian else "<u2"
    samples = message.data.view(word if message.encoding.endswith("16") else "u1")
    return found | {"encoding": message.encoding, "step": message.step, "samples": samples.tolist()}


def read_with_mcap(path, kind):
    """Decodes with the standard definitions, as a ROS node would."""
    topics = {}
    with path.open("rb") as stream:
        for schema, channel, message in kind(stream, validate_crcs=True).iter_messages():
            decoded = STORE.deserialize_cdr(message.data, schema.name)
            topics.setdefault(channel.topic, []).append(describe(decoded))
    return topics


def read_with_rosbags(path):
    """Decodes with the definitions in the file, which must equal the standard ones."""
    topics = {}
    with AnyReader([path]) as reader:
        for connection, _, data in reader.messages():
            kind = connection.msgtype
            if reader.typestore.hash_rihs01(kind) != STORE.hash_rihs01(kind):
                sys.exit(f"{kind} is not defined as ROS defines it")
            topics.setdefault(connection.topic, []).append(describe(reader.deserialize(data, kind)))
    return topics


def read(path):
    with path.open("rb") as stream:
        reader = SeekingReader(stream, validate_crcs=True)
        statistics = reader.get_summary().statistics
        return {
            "profile": reader.get_header().profile,
            "chunks": statistics.chunk_count,
            "messages": statistics.message_count,
            "attachments": {each.name: each.data.decode() for each in reader.iter_attachments()},
            "metadata": {each.name: each.metadata for each in reader.iter_metadata()},
            "indexed": read_with_mcap(path, SeekingReader),
            "streamed": read_with_mcap(path, NonSeekingReader),
            "rosbags": read_with_rosbags(path),
        }


def numbered(pair, eye, bits, channels):
    """As `numbered` in tests/support/recordings.cpp."""
    y, index = np.mgrid[:HEIGHT, : WIDTH * channels]
    return ((pair + 101 * eye + 1237 * index + 4099 * y) % 2**bits).reshape(HEIGHT, WIDTH, channels)


def to_png(samples, bits):
    def block(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4, "big")
        )

    colour = 0 if samples.shape[2] == 1 else 2
    rows = b"".join(b"\0" + row.astype(f">u{bits // 8}").tobytes() for row in samples)
    head = struct.pack(">IIBBBBB", WIDTH, HEIGHT, bits, colour, 0, 0, 0)
    blocks = block(b"IHDR", head) + block(b"IDAT", zlib.compress(rows)) + block(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + blocks


def image(header, pair, eye, encoding, png, big_endian):
    bits = 16 if encoding.endswith("16") else 8
    samples = numbered(pair, eye, bits, 3 if encoding[:3] in ("rgb", "bgr") else 1)
    if png:
        data = np.frombuffer(to_png(samples, bits), np.uint8)
        return STORE.types[COMPRESSED](header, f"{encoding}; png compressed", data)
    if encoding.startswith("bgr"):
        samples = samples[:, :, ::-1]
    words = samples.reshape(HEIGHT, -1).astype(f"{'>' if big_endian else '<'}u{bits // 8}")
    rows = np.pad(words.view(np.uint8), ((0, 0), (0, 3 * big_endian)))
    step = rows.shape[1]
    return STORE.types[IMAGE](header, HEIGHT, WIDTH, encoding, big_endian, step, rows.ravel())


def camera_info(header, eye):
    """The rectified view is the frame moved 2 pixels to the left; the baseline is 0.125."""
    k = np.array([32.0, 0, 16, 0, 32, 12, 0, 0, 1])
    p = np.array([32.0, 0, 14, -4 * eye, 0, 32, 12, 0, 0, 0, 1, 0])
    region = STORE.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
    lens = ("plumb_bob", np.zeros(5), k, np.eye(3).ravel(), p)
    return STORE.types[CAMERA_INFO](header, HEIGHT, WIDTH, *lens, 0, 0, region)


def messages(encoding="bayer_rggb8", png=False, big_endian=False, pairs=range(PAIRS), rigs=("",)):
    """Time, topic, type and data. The right eye is logged over a period late, and before it comes
    one frame that has no partner, so that only the headers' stamps pair the frames rightly."""
    found = [(START, "/chatter", STORE.types[STRING]("hello"))]
    for rig, pair, eye in itertools.product(rigs, [pairs[0] - 1, *pairs], range(2)):
        if pair < pairs[0] and (eye == 0 or pair >= 0):
            continue
        stamp = START + (pair + 1) * PERIOD + eye * 1000
        time = STORE.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
        header = STORE.types["std_msgs/msg/Header"](time, "camera")
        place = f"{rig}/{('left', 'right')[eye]}"
        logged = stamp + eye * (PERIOD + 7)
        topic = f"{place}/image_raw{'/compressed' if png else ''}"
        found.append((logged, topic, image(header, pair, eye, encoding, png, big_endian)))
        found.append((logged, f"{place}/camera_info", camera_info(header, eye)))
    for time, topic, message in sorted(found, key=lambda each: each[0]):
        kind = message.__msgtype__
        yield (
            time,
            topic,
            kind,
            bytes(STORE.serialize_cdr(message, kind, little_endian=not big_endian)),
        )


def write_with_mcap(path, content, indexed=True, library="peer", **options):
    if not indexed:
        options |= {"index_types": IndexType.NONE, "repeat_channels": False}
        options |= {"repeat_schemas": False, "use_statistics": False, "use_summary_offsets": False}
    with path.open("wb") as stream:
        writer = Writer(stream, **({"chunk_size": 2500} | options))
        writer.start("ros2", library)
        channels = {}
        for time, topic, kind, data in content:
            if topic not in channels:
                definition = STORE.generate_msgdef(kind, ros_version=2)[0].encode()
                schema = writer.register_schema(kind, "ros2msg", definition)
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], time, data, time)
        writer.finish()


def write_with_rosbags(path, content, mode, storage="MCAP"):
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    with writer:
        connections = {}
        for time, topic, kind, data in content:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
            writer.write(connections[topic], time, data)


def write_layouts(folder, pairs, **options):
    for compression, indexed in itertools.product([*CompressionType, None], [True, False]):
        name = (
            f"{compression.name if compression else 'unchunked'}-{'indexed' if indexed else 'bare'}"
        )
        layout = {"compression": compression} if compression else {"use_chunking": False}
        write_with_mcap(
            folder / f"{name}.mcap", messages(pairs=pairs), indexed, **layout, **options
        )


def write(folder):
    bags = folder / "bags"
    (bags / "split").mkdir(parents=True)
    write_layouts(bags, range(PAIRS))
    for mode in ("NONE", "STORAGE", "MESSAGE"):
        write_with_rosbags(bags / f"rosbags-{mode}", messages(), rosbag2.CompressionMode[mode])
    for encoding in ("mono8", "mono16", "bayer_gbrg16", "rgb8", "bgr8", "bgr16"):
        write_with_mcap(bags / f"{encoding}.mcap", messages(encoding))
        write_with_mcap(bags / f"{encoding}-png.mcap", messages(encoding, png=True))
        write_with_mcap(bags / f"{encoding}-big.mcap", messages(encoding, big_endian=True))
    for part, pairs in ((2, range(4)), (10, range(4, PAIRS))):
        write_with_mcap(bags / "split" / f"split_{part}.mcap", messages(pairs=pairs))
    write_with_mcap(folder / "two-rigs.mcap", messages(rigs=("/front", "/rear")))


def copy(source, target):
    with source.open("rb") as stream:
        reader = SeekingReader(stream)
        content = [
            (message.log_time, channel.topic, schema.name, message.data)
            for schema, channel, message in reader.iter_messages()
        ]
        write_with_mcap(target, content, library=reader.get_header().library)


if __name__ == "__main__":
    command, *paths = sys.argv[1:]
    if command == "read":
        json.dump([read(Path(path)) for path in paths], sys.stdout)
    elif command == "write":
        write(Path(paths[0]))
    elif command == "copy":
        copy(*map(Path, paths))
    else:
        write_layouts(Path(paths[0]), range(2), enable_crcs=False)
