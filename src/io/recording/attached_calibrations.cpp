#include "io/recording/attached_calibrations.hpp"

#include "base/log.hpp"
#include "io/mcap/records.hpp"

namespace stereoscope {

AttachedCalibrations::AttachedCalibrations(const InputFile& file,
                                           const std::vector<std::uint64_t>& offsets)
    : file_(file) {
  for (const std::uint64_t offset : offsets)
    log::try_quietly([&] { offsets_.emplace(mcap::read_attachment_name(file, offset), offset); });
}

std::string AttachedCalibrations::read(const std::string& name,
                                       std::set<std::uint64_t>& used) const {
  for (auto [copy, end] = offsets_.equal_range(name); copy != end; ++copy) {
    if (!used.insert(copy->second).second) continue;
    try {
      return mcap::read_attachment_data(file_, copy->second);
    } catch (const Error& damage) {
      log::warn("{}: {}; looking for a second copy", file_.name(), damage.what());
    }
  }
  return {};
}

std::shared_ptr<const StoredCalibration> AttachedCalibrations::find(const StoredCalibration& wanted,
                                                                    std::uint64_t number) {
  Key key{wanted.maps, {}};
  for (const CalibrationFile& file : wanted.files)
    key.second.push_back(attachment_name(file.name, number));
  if (lost_.contains(key)) return nullptr;
  if (auto known = found_[key].lock()) return known;

  auto calibration = std::make_shared<StoredCalibration>(wanted);
  std::set<std::uint64_t> used;
  bool whole = !wanted.files.empty();
  for (std::size_t i = 0; whole && i < wanted.files.size(); ++i) {
    calibration->files[i].content = read(key.second[i], used);
    whole = !calibration->files[i].content.empty();
  }
  if (!whole) {
    log::warn("{} has lost its calibration. To rectify, give {} again.", file_.name(),
              wanted.maps ? "--maps" : "--calib");
    lost_.insert(key);
    return nullptr;
  }
  last_ = std::move(calibration);
  found_[key] = last_;
  return last_;
}

}  // namespace stereoscope
