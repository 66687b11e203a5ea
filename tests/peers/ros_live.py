"""Runs the program against real rclpy nodes, and fails unless they agree.

ros_live.py PROGRAM FOLDER CHECK     CHECK names a function below
"""

import csv
import io
import itertools
import json
import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import numpy as np
import PIL.Image
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2
from stereo_msgs.msg import DisparityImage

from ros_nodes import (
    BEST_EFFORT,
    RELIABLE,
    SIDES,
    Running,
    choose_domain,
    collect,
    pixels_of,
    ros_node,
    spin_until,
    stamp_of,
    stamped,
    to_image,
)

PROGRAM = Path(sys.argv[1]).resolve()
WIDTH, HEIGHT, PAIRS = 160, 96, 3
START, PERIOD = 1_700_000_000_123_456_789, 50_000_000
FOCAL, BASELINE, CX = 140.0, 0.125, (80.0, 83.5)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
FILES = ("in/left_*", "in/right_*", "--bayer", "rggb", "--calib", "0.yaml", "--calib", "1.yaml")


def start(command, *words, **environment):
    engine = ("--engine", "cpu") if command in ("export", "depth", "publish") else ()
    return Running(PROGRAM, command, *words, *engine, **environment)


def run(*words):
    with start(*words) as program:
        return program.finish()


def frame(number, eye):
    """A wall of random squares, 8 pixels further left in the right eye."""
    wall = np.random.default_rng(number).integers(0, 256, (HEIGHT // 2, WIDTH), np.uint8)
    wall = wall.repeat(2, 0).repeat(2, 1)[:, 8 * eye : 8 * eye + WIDTH].copy()
    wall[::2, ::2] //= 2
    return wall


def camera_info(eye):
    return CameraInfo(
        width=WIDTH,
        height=HEIGHT,
        distortion_model="plumb_bob",
        d=[-0.05, 0.01, 0.0, 0.0, 0.0],
        k=[138.0, 0.0, 80.0, 0.0, 138.0, 48.0, 0.0, 0.0, 1.0],
        r=np.eye(3).ravel(),
        p=np.ravel([[FOCAL, 0, CX[eye], -FOCAL * BASELINE * eye], [0, FOCAL, 48, 0], [0, 0, 1, 0]]),
    )


def write_files():
    """The same pairs and calibration as files, and their export in `expected`."""
    Path("in").mkdir()
    for eye, side in enumerate(SIDES):
        for number in range(PAIRS):
            PIL.Image.fromarray(frame(number, eye)).save(f"in/{side}_{START + number * PERIOD}.pgm")
        info = camera_info(eye)
        lines = [f"image_width: {WIDTH}", f"image_height: {HEIGHT}", f"camera_name: {side}"]
        lines.append("distortion_model: plumb_bob")
        for name, rows, values in (
            ("camera_matrix", 3, info.k),
            ("distortion_coefficients", 1, info.d),
            ("rectification_matrix", 3, info.r),
            ("projection_matrix", 3, info.p),
        ):
            data = [float(value) for value in values]
            lines.append(f"{name}: {{rows: {rows}, cols: {len(data) // rows}, data: {data}}}")
        Path(f"{eye}.yaml").write_text("\n".join(lines))
    run("export", *FILES, "-o", "expected")


def picture(folder, side, index):
    return np.asarray(PIL.Image.open(f"{folder}/{side}_{index:06}.png").convert("RGB"))


def times_in(folder):
    """Each pair's index, time, left id, left time, right id and right time."""
    with next(Path(folder).glob("*.csv")).open() as rows:
        return [[int(value) for value in row] for row in list(csv.reader(rows))[1:]]


def number_at(stamp):
    assert (stamp - START) % PERIOD == 0, stamp
    return (stamp - START) // PERIOD % PAIRS


def check_disparity(message, number):
    pfm = Path(f"depth/disparity_{number:06}.pfm").read_bytes()[-4 * WIDTH * HEIGHT :]
    expected = np.frombuffer(pfm, "<f4").reshape(HEIGHT, WIDTH)[::-1]
    known, sent = np.isfinite(expected), pixels_of(message.image)
    assert 0.5 < known.mean() < 1 and message.image.header == message.header
    assert np.array_equal(known, sent >= message.min_disparity)
    assert sent.max() <= message.max_disparity
    assert np.allclose(sent[known], expected[known] - (CX[0] - CX[1]), atol=1e-4)
    assert np.allclose([message.f, message.t], [FOCAL, BASELINE])
    assert WIDTH >= message.valid_window.width > HEIGHT >= message.valid_window.height > 0
    return sent


def check_cloud(message, number, disparity):
    assert [(field.name, field.offset, field.datatype) for field in message.fields] == [
        ("x", 0, 7),
        ("y", 4, 7),
        ("z", 8, 7),
        ("rgb", 16, 7),
    ]
    assert (message.width, message.height, message.is_dense) == (WIDTH, HEIGHT, False)
    assert (message.point_step, message.row_step) == (32, 32 * WIDTH)
    points = np.frombuffer(message.data, "<f4").reshape(-1, 8)[:, :3]
    colours = np.frombuffer(message.data, "u1").reshape(-1, 32)[:, 18:15:-1]
    ply = Path(f"depth/cloud_{number:06}.ply").read_bytes().split(b"end_header\n")[1]
    expected = np.frombuffer(ply, [("xyz", "<f4", 3), ("rgb", "u1", 3)])
    known = ~np.isnan(points).all(axis=1)
    assert np.array_equal(points[known], expected["xyz"])
    assert np.array_equal(colours[known], expected["rgb"])
    assert np.allclose(points[known, 2], FOCAL * BASELINE / disparity.ravel()[known], rtol=1e-4)


def publishes_what_the_files_hold():
    write_files()
    run("depth", *FILES, "--disparities", 32, "--write", "disparity,cloud", "-o", "depth")
    words = ("--to", "ros2:/rig", "--disparities", 32, "--frame-id", "eye", "--verbose")
    with ros_node() as node, start("publish", *FILES, *words, ROS_LOCALHOST_ONLY="1") as program:
        topics = {}
        for side, qos in zip(SIDES, (RELIABLE, BEST_EFFORT), strict=True):
            topics[side, "grey"] = collect(node, Image, f"/rig/{side}/image_rect", qos)
            topics[side, "colour"] = collect(node, Image, f"/rig/{side}/image_rect_color", qos)
            topics[side, "info"] = collect(node, CameraInfo, f"/rig/{side}/camera_info", qos)

        def has_every_pair():
            return all(len(messages) == PAIRS for messages in topics.values())

        spin_until(node, has_every_pair)
        assert "disparities from" not in program.log(), "it matched with no subscriber"
        topics["disparity"] = collect(node, DisparityImage, "/rig/disparity")
        topics["cloud"] = collect(node, PointCloud2, "/rig/points2")
        spin_until(node, lambda: topics["disparity"].keys() & topics["cloud"].keys())
        assert "disparities from" in program.log()
        program.interrupt()

    assert {new.header.frame_id for each in topics.values() for new in each.values()} == {"eye"}
    for (eye, side), number in itertools.product(enumerate(SIDES), range(PAIRS)):
        grey, colour, info = (
            topics[side, name][START + number * PERIOD] for name in ("grey", "colour", "info")
        )
        expected = picture("expected", side, number)
        assert (grey.encoding, colour.encoding) == ("mono8", "bgr8")
        assert np.array_equal(pixels_of(colour)[..., ::-1], expected)
        assert np.abs(pixels_of(grey) - expected @ [0.299, 0.587, 0.114]).max() < 0.6
        assert np.allclose(info.p, camera_info(eye).p) and not any(info.d)
        assert np.array_equal(info.k.reshape(3, 3), info.p.reshape(3, 4)[:, :3])
        assert (info.width, info.height) == (WIDTH, HEIGHT)
    for stamp in topics["disparity"].keys() & topics["cloud"].keys():
        disparity = check_disparity(topics["disparity"][stamp], number_at(stamp))
        check_cloud(topics["cloud"][stamp], number_at(stamp), disparity)


class Driver:
    """The left eye is raw and reliable. The right one is PNG, best effort and stamped 1 ms later,
    and its CameraInfo is latched."""

    def __init__(self, node, space, name="image_raw"):
        self.left = node.create_publisher(Image, f"{space}/left/{name}", RELIABLE)
        self.right = node.create_publisher(
            CompressedImage, f"{space}/right/{name}/compressed", BEST_EFFORT
        )
        self.info = node.create_publisher(CameraInfo, f"{space}/left/camera_info", BEST_EFFORT)
        node.create_publisher(CameraInfo, f"{space}/right/camera_info", LATCHED).publish(
            camera_info(1)
        )
        self.encoding = "bayer_rggb8" if name == "image_raw" else "mono8"
        self.count = 0
        self.due = 0

    def step(self):
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + PERIOD / 1e9
        stamp, number = START + self.count * PERIOD, self.count % PAIRS
        self.count += 1
        png = io.BytesIO()
        PIL.Image.fromarray(frame(number, 1)).save(png, "png")
        right = CompressedImage(format=f"{self.encoding}; png compressed ", data=png.getvalue())
        self.left.publish(stamped(to_image(frame(number, 0), self.encoding), stamp, "left_eye"))
        self.info.publish(stamped(camera_info(0), stamp, "left_eye"))
        self.right.publish(stamped(right, stamp + 1_000_000, "right_eye"))


def shows_what_a_driver_publishes():
    write_files()
    eyes = ("ros2:/cam/left/image_raw", "ros2:/cam/right/image_raw")
    rectified = "/done/left/image_rect,/done/right/image_rect/compressed"
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    with ros_node() as node:
        drivers = Driver(node, "/cam"), Driver(node, "/done", "image_rect")
        with (
            start("info", "ros2:/absent") as absent,
            start("info", *eyes, ROS_DOMAIN_ID="101") as elsewhere,
            start("export", *eyes, "--frames", 4, "-o", "live") as live,
            start(
                "export", "ros2:/done", "--topics", rectified, "--frames", 4, "-o", "done"
            ) as done,
            start("record", *eyes, "--frames", 4, "-o", "take.mcap") as record,
            start("list", "--json") as listing,
        ):
            programs = absent, elsewhere, live, done, record, listing
            spin_until(
                node,
                lambda: all(each.ended() for each in programs),
                lambda: [driver.step() for driver in drivers],
            )
            for each in (live, done, record):
                each.finish()
            absent.finish(1)
            elsewhere.finish(1)
            listed = {camera["source"] for camera in json.loads(listing.finish())["cameras"]}
    assert {eyes[0], f"{eyes[1]}/compressed"} <= listed
    assert "/cam/left/image_raw" in absent.log()
    assert f"domain {os.environ['ROS_DOMAIN_ID']}, on this machine only" in absent.log()
    assert "domain 101" in elsewhere.log() and "nor on any other topic" in elsewhere.log()

    run("export", "take.mcap", "-o", "played")
    for folder in ("live", "played", "done"):
        assert len(times_in(folder)) == 4
        for index, stamp, _, left_stamp, _, right_stamp in times_in(folder):
            assert stamp == left_stamp == right_stamp - 1_000_000
            for eye, side in enumerate(SIDES):
                expected = picture("expected", side, number_at(stamp))
                if folder == "done":
                    expected = np.dstack([frame(number_at(stamp), eye)] * 3)
                assert np.array_equal(picture(folder, side, index), expected), (folder, index)


def stands_in_for_image_proc_beside_a_driver():
    write_files()
    eyes = ("ros2:/cam/left/image_raw", "ros2:/cam/right/image_raw/compressed")
    with ros_node() as node, start("publish", *eyes, "--to", "ros2:/cam") as program:
        driver = Driver(node, "/cam")
        left, right = (collect(node, Image, f"/cam/{side}/image_rect_color") for side in SIDES)
        disparity = collect(node, DisparityImage, "/cam/disparity")
        spin_until(node, lambda: left.keys() & disparity.keys() and right, driver.step)
        assert [node.count_publishers(f"/cam/{side}/camera_info") for side in SIDES] == [1, 1]
        program.interrupt()
    for side, images, delay in (("left", left, 0), ("right", right, 1_000_000)):
        for stamp, image in images.items():
            expected = picture("expected", side, number_at(stamp - delay))
            assert image.header.frame_id == f"{side}_eye"
            assert np.array_equal(pixels_of(image)[..., ::-1], expected)
    for message in disparity.values():
        assert message.header.frame_id == "left_eye" and np.isclose(message.t, BASELINE)


def pairs_truly_through_loss_and_restarts():
    def pairs_written():
        return len(list(Path("out").glob("right_*.png")))

    def play(node, run_number, width, qos):
        eyes = [node.create_publisher(Image, f"/cam/{side}/image_raw", qos) for side in SIDES]
        random, numbers = np.random.default_rng(run_number), itertools.count()

        def step():
            # Every run has the same stamps.
            number = next(numbers)
            for eye in random.permutation(2):
                pixels = np.zeros((16, width), np.uint8)
                pixels[0, :4] = run_number, eye, *divmod(number, 256)
                image = stamped(to_image(pixels), START + number * PERIOD)
                fate = random.random()
                if fate < 0.1:
                    image.data = image.data[:9]
                if fate < 0.05:
                    eyes[eye].publish(b"\0\1\0\0no image")
                elif fate < 0.7:
                    eyes[eye].publish(image)
            time.sleep(0.01)

        wanted = pairs_written() + 8
        spin_until(node, lambda: pairs_written() >= wanted, step)
        for publisher in eyes:
            node.destroy_publisher(publisher)

    runs = (32, RELIABLE), (32, BEST_EFFORT), (64, RELIABLE)
    with ros_node() as node, start("export", "ros2:/cam", "-o", "out") as program:
        for run_number, (width, qos) in enumerate(runs):
            play(node, run_number, width, qos)
        program.process.send_signal(signal.SIGINT)
        program.process.wait(20)
        assert "left out" in program.log()
    seen = set()
    for index, stamp, *_ in times_in("out")[: pairs_written() - 4]:
        left, right = (picture("out", side, index)[0, :, 0].tolist() for side in SIDES)
        number = divmod((stamp - START) // PERIOD, 256)
        assert (left[:4], right[:4]) == ([left[0], 0, *number], [left[0], 1, *number])
        assert len(left) == len(right) == runs[left[0]][0]
        seen.add(left[0])
    assert seen == {0, 1, 2}


def listens():
    with ros_node() as node:
        node.create_subscription(Image, "/image_rect", lambda _: Path("heard").touch(), RELIABLE)
        spin_until(node, lambda: False, seconds=300)


def sends_large_frames_past_a_stalled_subscriber():
    sent = np.random.default_rng(0).integers(0, 256, (2048, 2448), np.uint8)
    PIL.Image.fromarray(sent).save("large.pgm")
    before = time.time_ns()
    with (
        start("publish", "large.pgm", "--fps", 4, "--to", "ros2:/") as program,
        Running(sys.executable, "-B", __file__, PROGRAM, ".", "listens") as stalled,
        ros_node() as node,
    ):
        spin_until(node, Path("heard").exists)
        stalled.process.send_signal(signal.SIGSTOP)
        images = collect(node, Image, "/image_rect")
        # More than the writer keeps.
        spin_until(node, lambda: len(images) > 6)
        with start("export", "ros2:/image_rect", "--frames", 1, "-o", "out") as export:
            export.finish()
        program.interrupt()
    assert np.array_equal(picture("out", "left", 0)[..., 0], sent)
    for image in images.values():
        assert before < stamp_of(image) < time.time_ns()
        assert np.array_equal(pixels_of(image), sent)


def warns_of_a_fast_cdr_from_elsewhere():
    folder = Path("ros_lib").resolve()
    folder.mkdir()
    with Running("ldd", PROGRAM) as ldd:
        shutil.copy(re.search(r"=> (.*/libfastcdr\S*)", ldd.finish())[1], folder)
    for environment in ({}, {"LD_LIBRARY_PATH": str(folder)}):
        with start("publish", "demo", "--frames", 1, "--to", "ros2:/rig", **environment) as program:
            program.finish()
            assert (f"Fast CDR from {folder}," in program.log()) == bool(environment)
            assert ("may crash" in program.log()) == bool(environment)


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    if sys.argv[3] != "listens":
        choose_domain()
    globals()[sys.argv[3]]()
