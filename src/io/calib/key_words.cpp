#include "io/calib/key_words.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace stereoscope {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_in_word(char c) {
  return is_upper(c) || is_lower(c) || is_digit(c) || static_cast<unsigned char>(c) > 127;
}

bool starts_word(std::string_view text, std::size_t i) {
  if (is_digit(text[i]) != is_digit(text[i - 1])) return true;
  return is_upper(text[i]) &&
         (is_lower(text[i - 1]) || (i + 1 < text.size() && is_lower(text[i + 1])));
}

/// Takes apart "leftcam", "Tlr" and "Twc".
void add_word(Words& words, std::string word) {
  while (true) {
    const std::size_t at = std::min(word.find("left"), word.find("right"));
    if (at == std::string::npos) break;
    const std::size_t length = word[at] == 'l' ? 4 : 5;
    if (at > 0) words.push_back(word.substr(0, at));
    words.push_back(word.substr(at, length));
    word.erase(0, at + length);
  }
  const bool prefixed = word.size() == 3 && (word[0] == 't' || word[0] == 'r');
  const std::string pair = word == "bs" ? "bc" : word.substr(prefixed ? 1 : 0);
  if (is_one_of(pair, "wc cw bc cb ic ci") || (prefixed && is_one_of(pair, "lr rl"))) {
    if (prefixed) words.push_back(word.substr(0, 1));
    for (const char c : pair) words.push_back(c == 'r' ? "right" : std::string(1, c));
  } else if (!word.empty()) {
    words.push_back(word);
  }
}

/// Letters and digits with no mark between them.
void add_run(Words& words, std::string_view run) {
  const std::size_t first = words.size();
  for (std::size_t start = 0, i = 1; i <= run.size(); ++i) {
    if (i < run.size() && !starts_word(run, i)) continue;
    add_word(words, to_lower(run.substr(start, i - start)));
    start = i;
  }
  const auto is_frame = [](const std::string& word) {
    return is_camera_word(word) || is_reference_word(word) || is_one_of(word, "l r left right");
  };
  for (std::size_t i = first + 1; i + 1 < words.size(); ++i) {
    const std::string& before = words[i - 1];
    const std::string& after = words[i + 1];
    // In "cam2cam1" and "cam2R" it is a camera's number.
    const bool number = is_camera_word(before) && !is_reference_word(after);
    if (words[i] == "2" && is_frame(before) && is_frame(after) && !number) words[i] = "to";
  }
}

}  // namespace

Words words_of(std::string_view name) {
  std::string text(name);
  for (const char* shape : {"3x3", "3x4", "4x4", "3x1", "1x3", "1x5"})
    replace_first(text, shape, " ");
  std::ranges::replace_if(
      text, [](char c) { return !is_in_word(c); }, ' ');
  Words words;
  for (const std::string_view run : split(text, " ")) add_run(words, run);
  return words;
}

bool is_camera_word(std::string_view word) { return is_one_of(word, "c cam camera"); }

bool is_reference_word(std::string_view word) {
  return is_one_of(word,
                   "w world b body i imu base rig ref reference vehicle robot ego device lidar "
                   "velo gripper board target marker tag");
}

}  // namespace stereoscope
