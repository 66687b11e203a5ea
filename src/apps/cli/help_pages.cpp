#include "apps/cli/help_pages.hpp"

namespace stereoscope {

const std::vector<CommandPage>& command_pages() {
  using enum Command;
  // clang-format off
  static const std::vector<CommandPage> pages{
    {view, "Show both eyes in a window (the default)", "[view] SOURCE [SOURCE]",
     {{"Show two sets of pictures, rectified", "'left*.png' 'right*.png' --calib rig.yml"},
      {"Show a video that holds both eyes", "take.mp4 --split side-by-side"},
      {"Show two cameras", "{} --exposure auto"}},
     "calib split bayer size bits fps exposure gain layout record"},
    {list, "Find cameras and ROS 2 image topics", "list",
     {{"Show each camera, with the SOURCE that opens it", "list"},
      {"The same, for a script", "list --json"}},
     "json"},
    {info, "Describe a source, a calibration or this machine", "info [SOURCE [SOURCE]]",
     {{"Show a source's frame size, format and length", "info take.mcap"},
      {"Show how a calibration is read", "info --calib rig.yml"},
      {"Show what works on this machine", "info"}},
     "calib split size json"},
    {calibrate, "Calibrate the rig from views of a board",
     "calibrate SOURCE [SOURCE] --board BOARD -o FILE.yml",
     {{"Draw a board to print", "calibrate --print chess:9x6:25mm -o board.pdf"},
      {"Calibrate from two folders of pictures", "calibrate left right --board chess:9x6:25mm -o rig.yml"},
      {"Try it with no camera", "calibrate demo --board chess:9x6:25mm -o rig.yml"}},
     "board output print format model report split bayer overwrite",
     "With cameras, a window guides you through the views.\n"
     "The exit status is 3 if the views do not give a calibration.\n"},
    {check, "Find what is wrong with a rig, and say how to fix it", "check SOURCE [SOURCE]",
     {{"Check two cameras and their calibration", "check {} --calib rig.yml"},
      {"Check a recording, for a script", "check take.mcap --json"},
      {"Measure a calibration on a board", "check left right --calib rig.yml --board chess:9x6:25mm"}},
     "calib board split bayer frames json",
     "Aim the rig at a detailed scene with something moving in it. The exit status\n"
     "is 3 if there is a finding, and 4 if the alignment could not be measured.\n"},
    {depth, "Save each pair's disparity, depth or point cloud", "depth SOURCE [SOURCE] -o DIR",
     {{"Save one pair's disparity and depth", "depth left.png right.png --calib rig.yml -o out"},
      {"Save a point cloud of the demo", "depth demo --frames 1 --write cloud -o out"}},
     "output calib write disparities fill unit split frames overwrite"},
    {record, "Record the raw pairs as a ROS 2 bag", "record SOURCE [SOURCE] -o FILE.mcap",
     {{"Record two cameras until Ctrl-C", "record {} --calib rig.yml -o take.mcap"},
      {"Record three seconds of the demo", "record demo --duration 3 -o take.mcap"}},
     "output duration calib fps exposure gain compression overwrite"},
    {export_pairs, "Save the rectified pairs as pictures or a video",
     "export SOURCE [SOURCE] -o DIR|FILE",
     {{"Save every pair as PNG, in a folder", "export left right --calib rig.yml -o rectified"},
      {"Make a video for red and cyan glasses", "export take.mcap --layout anaglyph -o take.mp4"},
      {"Save one pair as one picture", "export demo --start 100 -o pair.jpg"}},
     "output calib split bayer layout start frames overwrite"},
    {publish, "Send the pairs to ROS 2, or as a video stream", "publish SOURCE [SOURCE] --to TARGET",
     {{"Send two cameras to ROS 2", "publish {} --calib rig.yml --to ros2:/stereo"},
      {"Serve a video stream", "publish demo --to rtsp://:8554/stereo"},
      {"Write Y4M video to standard output, for a pipe", "publish take.mcap --to -"}},
     "to calib split layout fps loop"},
    {histogram, "Print each frame's brightness and how much of it clips", "histogram SOURCE [SOURCE]",
     {{"Judge an exposure", "histogram {} --exposure 4000 --frames 10"},
      {"Give a recording's figures to a script", "histogram take.mcap --json"}},
     "frames exposure gain split bayer json"},
    {maps, "Save a calibration's remap tables, for OpenCV", "maps --calib FILE -o FILE.npz",
     {{"Save the tables as NumPy arrays", "maps --calib rig.yml -o maps.npz"},
      {"Keep all that the lenses see", "maps --calib rig.yml --alpha 1 -o maps.npz"}},
     "calib output alpha size overwrite"},
    {bench, "Measure the speed of each engine on this machine", "bench",
     {{"Measure the latency at your frame size", "bench --size 1920x1200"},
      {"Measure depth, for a script", "bench --suite depth --json"}},
     "suite size engine seconds json"},
  };
  // clang-format on
  return pages;
}

std::string_view overview_head() {
  return R"(Stereoscope shows, calibrates, checks and records a stereo camera.

  stereoscope demo                        Try it with no camera
  stereoscope left right --calib rig.yml  Show two sources, rectified
  stereoscope COMMAND [SOURCE [SOURCE]] [OPTIONS]

)";
}

std::string_view overview_foot() {
  return R"(
A SOURCE is a picture, folder, quoted glob, video, bag, camera or stream.
`stereoscope help COMMAND` gives examples and options.
There are also `help sources`, `help keys` and `help all`.
)";
}

std::string_view sources_page() {
  return R"(Sources:
  demo                      A built-in scene, with its calibration
  left.png right.png        One pair: left, then right
  left right                Two folders of pictures
  'left*.pgm' 'right*.pgm'  Two globs. The quotes are needed
  frames.raw                Raw frames with no header; give --size and --bayer
  take.mp4                  A video
  take.mcap, take.bag       A recording or a ROS bag, with both eyes
  MH_01_easy                An EuRoC, KITTI or Middlebury folder, with both eyes
  /dev/video0               A camera on Linux; `stereoscope list` finds them
  aravis:ADDRESS            A GigE or USB3 Vision camera; or aravis:SERIAL
  rtsp://HOST/PATH          A network camera
  gst:PIPELINE              The output of a GStreamer pipeline
  ros2:/TOPIC               A live ROS 2 image topic, or a pair's namespace
  a named pipe, or -        Frames from another program; - is standard input

If one frame holds both eyes, give one source and --split side-by-side.
)";
}

}  // namespace stereoscope
