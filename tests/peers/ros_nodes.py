"""What ros_live.py and ros_soak.py share: a real rclpy node, and the program beside it."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np
import rclpy
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

RELIABLE = QoSProfile(depth=10)
BEST_EFFORT = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
SIDES = ("left", "right")


def choose_domain():
    """Shared memory reaches across network namespaces, so each run takes a domain of its own."""
    if not os.environ.get("STEREOSCOPE_PRIVATE_NETWORK"):
        sys.exit("ROS's discovery broadcasts. Run this through tests/in-private-network.")
    for name in [name for name in os.environ if name.startswith(("ROS_", "RMW_", "FAST"))]:
        del os.environ[name]
    os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)


@contextmanager
def ros_node():
    with tempfile.TemporaryDirectory() as logs:
        os.environ["ROS_LOG_DIR"] = logs
        rclpy.init()
        node = rclpy.create_node("peer", enable_rosout=False, start_parameter_services=False)
        try:
            yield node
        finally:
            node.destroy_node()
            rclpy.try_shutdown()


def spin_until(node, condition, step=lambda: None, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        step()
        rclpy.spin_once(node, timeout_sec=0.05)


def stamp_of(message):
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def stamped(message, stamp, frame="camera"):
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
    message.header.frame_id = frame
    return message


def to_image(pixels, encoding="mono8"):
    height, width = pixels.shape
    return Image(height=height, width=width, encoding=encoding, step=width, data=pixels.tobytes())


def pixels_of(image):
    kind = {"8": "u1", "6": "<u2", "1": "<f4"}[image.encoding[-1]]
    assert len(image.data) == image.step * image.height and not image.is_bigendian
    return np.frombuffer(image.data, kind).reshape(image.height, image.width, -1).squeeze()


def collect(node, kind, topic, qos=RELIABLE):
    """Gives the topic's messages by their stamps, as they come."""
    messages = {}
    node.create_subscription(kind, topic, lambda new: messages.update({stamp_of(new): new}), qos)
    return messages


def without_ros_libraries():
    """rclpy's packages put their libraries first, for this Python and for all that it starts."""
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    others = ":".join(each for each in folders if not each.startswith(sys.prefix))
    return os.environ | {"LD_LIBRARY_PATH": others, "_ROS_WHEELS_BOOTSTRAP_COMPLETE": ""}


class Running:
    """A program that is interrupted, and at last killed, unless it has ended."""

    def __init__(self, *command, **environment):
        self.errors = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
            env=without_ros_libraries() | environment,
        )

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
            if failure:
                print(self.process.args, self.log(), sep="\n", file=sys.stderr)

    def log(self):
        with open(self.errors.name) as errors:
            return errors.read()

    def ended(self):
        return self.process.poll() is not None

    def finish(self, status=0):
        output = self.process.communicate(timeout=90)[0]
        assert self.process.returncode == status, (self.process.returncode, self.log())
        return output

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.finish()
