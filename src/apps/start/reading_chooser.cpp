#include "apps/start/reading_chooser.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/start/reading_card.hpp"
#include "apps/viewer/widgets.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

/// What the user knows, as the texts of options. An empty one is guessed.
class KnownFields {
 public:
  explicit KnownFields(const RawOptions& given) {
    const Options options{.files = {.raw = given}};
    for (Field& field : fields_) get_option(options, field.key).copy(field.text.data(), longest);
  }

  /// Says whether one has been changed and left.
  bool draw() {
    bool changed = false;
    for (Field& field : fields_) {
      if (&field != fields_.data()) {
        ImGui::SameLine(0, ui::em());
        if (ImGui::GetContentRegionAvail().x < ui::width_of(field.label) + ui::em(field.width + 1))
          ImGui::NewLine();
      }
      ImGui::AlignTextToFramePadding();
      ui::text(field.label);
      ImGui::SameLine();
      ImGui::SetNextItemWidth(ui::em(field.width));
      if (&field == fields_.data() && std::exchange(focus_size_, false))
        ImGui::SetKeyboardFocusHere();
      changed |= field.choices.empty() ? draw_text(field) : draw_list(field);
    }
    return changed;
  }

  void focus_size() { focus_size_ = true; }

  /// Throws a UsageError that says what would do.
  [[nodiscard]] RawOptions options() const {
    Options options;
    for (const Field& field : fields_) {
      const std::string_view text = trim(field.text.data());
      if (!text.empty()) set_option(options, field.key, text);
    }
    return options.files.raw;
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    return transformed(fields_, [](const Field& field) { return std::string(field.text.data()); });
  }

 private:
  static constexpr std::size_t longest = 23;

  struct Field {
    const char* key;
    const char* label;
    const char* hint;
    float width;
    std::vector<std::string> choices;
    std::array<char, longest + 1> text{};
  };

  static bool draw_text(Field& field) {
    ImGui::InputTextWithHint(fmt::format("##{}", field.key).c_str(), field.hint, field.text.data(),
                             field.text.size(), ImGuiInputTextFlags_AutoSelectAll);
    return ImGui::IsItemDeactivatedAfterEdit();
  }

  static bool draw_list(Field& field) {
    const std::string now = field.text.data();
    ImGui::PushStyleColor(ImGuiCol_Text, now.empty() ? ui::dim : ui::bright);
    const bool open = ImGui::BeginCombo(fmt::format("##{}", field.key).c_str(),
                                        now.empty() ? field.hint : now.c_str());
    ImGui::PopStyleColor();
    if (!open) return false;
    if (ImGui::Selectable(field.hint, now.empty())) field.text = {};
    for (const std::string& choice : field.choices) {
      if (!ImGui::Selectable(choice.c_str(), choice == now)) continue;
      field.text = {};
      choice.copy(field.text.data(), longest);
    }
    ImGui::EndCombo();
    return now != field.text.data();
  }

  std::array<Field, 6> fields_{{{"size", "Size", "guess, or WxH", 7.5F},
                                {"bits", "Bits", "guess", 3.75F},
                                {"packing", "Packing", "guess", 7, all_names<Packing>()},
                                {"bayer", "Pattern", "guess", 5.5F, all_names<Pattern>()},
                                {"stride", "Stride, bytes", "guess", 4.5F},
                                {"offset", "Offset, bytes", "guess", 5.5F}}};
  bool focus_size_ = false;
};

class ReadingChooser final : public Page {
 public:
  ReadingChooser(const HeaderlessError& refusal, std::string trouble)
      : file_(refusal.file),
        name_(refusal.file.filename().string()),
        fields_(refusal.options),
        applied_(fields_.texts()),
        enhanced_(!refusal.readings.empty() && refusal.readings.front().format.bits > 8) {
    show(refusal.readings);
    if (!trouble.empty()) trouble_ = std::move(trouble);
  }

  [[nodiscard]] const std::optional<Reading>& chosen() const { return chosen_; }
  [[nodiscard]] bool done() const override { return chosen_.has_value(); }

  void draw() override {
    // Here, because the last frame's drawing still used the old cards' textures.
    if (std::exchange(stale_, false)) follow_fields();
    ui::wrapped(
        fmt::format("{} does not say what its frames are. Which picture looks right?", name_),
        ui::bright);
    ui::wrapped(
        "The best guess is first. The data cannot tell red from blue, so both are shown: look for "
        "something whose colour you know.");
    if (!trouble_.empty()) ui::wrapped(trouble_, ui::caution);
    ImGui::Spacing();
    draw_cards();
    const float top = ImGui::GetCursorPosY();
    draw_footer();
    footer_height_ = ImGui::GetCursorPosY() - top;
  }

  void press(const KeyPress& press, bool typing) override {
    const bool edited = fields_.texts() != applied_;
    if (press.key == GLFW_KEY_ENTER) {
      if (!edited && !typing) open();
      stale_ = edited;
    }
    if (typing) return;
    if (press.key == GLFW_KEY_S) fields_.focus_size();
    if (press.key == GLFW_KEY_B) {
      enhanced_ = !enhanced_;
      stale_ = true;
    }
    if (press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_9) select(press.key - GLFW_KEY_1);
    for (const auto& [key, step] : {std::pair{GLFW_KEY_LEFT, -1},
                                    {GLFW_KEY_RIGHT, 1},
                                    {GLFW_KEY_UP, -columns},
                                    {GLFW_KEY_DOWN, columns}}) {
      if (press.key == key) select(selected_ + step);
    }
  }

 private:
  static constexpr int columns = 3;
  static constexpr int rows = 2;

  void show(const std::vector<Reading>& readings) {
    cards_.clear();
    for (const Reading& reading : readings) cards_.emplace_back(file_, reading, enhanced_);
    trouble_ = !readings.empty() ? ""
                                 : fmt::format(
                                       "No such frame fits in the file's {} bytes. Change or empty "
                                       "the fields below.",
                                       file_.size());
    log::debug("offering {}", join(transformed(readings, &Reading::flags), "; "));
  }

  void follow_fields() {
    try {
      if (std::exchange(applied_, fields_.texts()) == fields_.texts())
        return show(transformed(cards_, &ReadingCard::reading));
      const RawOptions known = fields_.options();
      selected_ = 0;
      show(guess_readings(file_, known, GivenOptions::kept));
    } catch (const Error& failure) {
      trouble_ = failure.what();
    }
  }

  void select(int card) {
    if (card >= 0 && card < std::ssize(cards_)) selected_ = card;
  }

  void open() {
    if (selected_ < std::ssize(cards_)) chosen_ = cards_[selected_].reading();
  }

  void draw_cards() {
    const float gap = std::floor(ui::em(0.5F));
    const ImVec2 start = ImGui::GetCursorPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 step{std::floor((room.x + gap) / columns),
                      std::floor(std::max(ui::em(6), (room.y - footer_height_) / rows))};
    for (int i = 0; i < std::ssize(cards_); ++i) {
      const int row = i / columns;
      ImGui::SetCursorPos({start.x + static_cast<float>(i % columns) * step.x,
                           start.y + static_cast<float>(row) * step.y});
      const ImVec2 size{std::max(1.0F, step.x - gap), step.y - gap};
      if (cards_[i].draw(i + 1, size, i == selected_)) selected_ = i;
      if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        selected_ = i;
        open();
      }
    }
    ImGui::SetCursorPos({start.x, start.y + rows * step.y});
  }

  void draw_footer() {
    ImGui::Spacing();
    if (fields_.draw() && fields_.texts() != applied_) stale_ = true;
    ImGui::Spacing();
    if (ImGui::Button("Open", {ui::em(6), 0})) open();
    if (selected_ < std::ssize(cards_)) {
      ImGui::SameLine(0, ui::em());
      ui::text(cards_[selected_].reading().flags(), ui::accent);
    }
    ImGui::SameLine(0, ui::em(2));
    if (ImGui::Checkbox("Brighten and balance these previews", &enhanced_)) stale_ = true;
    ui::wrapped(
        "Click, arrows or 1 to 6: choose      Enter or double click: open      S: type a size      "
        "B: brighten      Esc: leave");
  }

  InputFile file_;
  std::string name_;
  KnownFields fields_;
  std::vector<std::string> applied_;  ///< The fields' texts that the cards are for.
  bool enhanced_;
  bool stale_ = false;
  std::vector<ReadingCard> cards_;
  int selected_ = 0;
  std::string trouble_;
  float footer_height_ = 0;
  std::optional<Reading> chosen_;
};

}  // namespace

std::optional<Reading> choose_reading(Screen& screen, const HeaderlessError& refusal,
                                      std::string trouble, const std::stop_token& stop) {
  ReadingChooser chooser(refusal, std::move(trouble));
  screen.show(chooser, stop);
  return chooser.chosen();
}

}  // namespace stereoscope
