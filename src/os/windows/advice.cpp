#include "os/advice.hpp"

namespace stereoscope::advice {

constexpr std::string_view draw_on_nvidia_gpu =
    "choose High performance for this program in Settings > System > Display > Graphics";
constexpr std::string_view find_a_display =
    "Install the GPU's driver, and run in a desktop session";
constexpr std::string_view allow_vsync =
    "In the driver's control panel, leave vertical sync to the application";
constexpr std::string_view install_ffmpeg =
    "Install it (winget install ffmpeg), or put ffmpeg.exe beside this program";
constexpr std::string_view temporary_folder_variable = "TMP";
constexpr std::string_view two_cameras = "aravis:ID1 aravis:ID2";

}  // namespace stereoscope::advice
