#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "io/dds/participant.hpp"

namespace stereoscope::dds {

std::shared_ptr<Participant> join_network(const Network& /*network*/) {
  throw Error("{}.", why_missing(OptionalPart::fastdds));
}

}  // namespace stereoscope::dds
