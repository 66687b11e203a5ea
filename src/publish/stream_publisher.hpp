#pragma once

#include "publish/publisher.hpp"

// The targets that get the pairs as one video, in the chosen layout.
namespace stereoscope {

std::unique_ptr<Publisher> open_y4m_publisher(const PublisherSetup& setup);
std::unique_ptr<Publisher> open_gstreamer_publisher(const PublisherSetup& setup);
std::unique_ptr<Publisher> open_rtsp_publisher(const PublisherSetup& setup);

}  // namespace stereoscope
