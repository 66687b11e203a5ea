// What only Windows has: its names, its named pipes and its command lines.
#include <nlohmann/json.hpp>
#include <stereoscope/capture.hpp>
#include <thread>

#include "base/text.hpp"
#include "os/input_pipe.hpp"
#include "os/process.hpp"
#include "os/windows/win32.hpp"
#include "support/testing.hpp"

// After windows.h.
#include <shellapi.h>

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

class Windows : public testing::Test, public Folder {
 protected:
  [[nodiscard]] NativeFile serve_pipe() const {
    return win32::adopt(CreateNamedPipeA(pipe_.c_str(), PIPE_ACCESS_DUPLEX, PIPE_TYPE_BYTE, 1, 4096,
                                         4096, 0, nullptr));
  }

  std::string pipe_ = fmt::format(R"(\\.\pipe\stereoscope {})", process_id());
};

TEST_F(Windows, CaseAndTheKindOfSlashDoNotCount) {
  write("Dir/É1.PNG", "");
  EXPECT_EQ(expand_glob(path(R"(dir\é*.png)")).size(), 1);
  EXPECT_EQ(expand_glob(R"(\\?\)" + path(R"(Dir\*)")).size(), 1);
  EXPECT_EQ(identity_of(path("Dir/É1.PNG")).value(), identity_of(path(R"(dir\é1.png)")));
  EXPECT_EQ(file_replaced_by(path("Dir/NEW.json")), file_replaced_by(path(R"(dir\new.JSON)")));
}

TEST_F(Windows, APathOnAServerKeepsItsStart) {
  EXPECT_EQ(normal_name(absolute_name(R"(\\nas\rigs\a\..\b.yml)")).string(), R"(\\nas\rigs\b.yml)");
  EXPECT_EQ(win32::long_name("//nas/rigs/b.yml"), LR"(\\?\UNC\nas\rigs\b.yml)");
}

TEST_F(Windows, AForbiddenNameIsRefusedBeforeAnyWork) {
  for (const char* name : {"take_12:30.mp4", "what?.mcap"})
    EXPECT_THAT(error_of([&] { check_new_file(path(name), IfExists::refuse); }),
                HasSubstr("cannot hold"));
}

TEST_F(Windows, APatternInSingleQuotesWorksAsCmdPassesIt) {
  for (const char* name : {"l0.pgm", "l1.pgm"})
    write(name, "P5 16 16 255\n" + std::string(256, 'x'));
  const Outcome outcome = run_stereoscope({"info", "'" + path("l*.pgm") + "'", "--json"});
  EXPECT_EQ(result_of(outcome).at("source").at("pairs"), 2);
}

TEST_F(Windows, AFileThatAnotherProgramHoldsIsKeptAndNamed) {
  write("a", "mine");
  const NativeFile held = win32::adopt(CreateFileA(path("a").c_str(), GENERIC_READ, FILE_SHARE_READ,
                                                   nullptr, OPEN_EXISTING, 0, nullptr));
  EXPECT_THAT(error_of([&] { write_file(path("a"), "new"); }),
              HasSubstr("cannot write " + path("a")));
  EXPECT_EQ(read_file(path("a")), "mine");
}

TEST_F(Windows, ANamedPipeGivesEveryByteAndThenItsEnd) {
  std::string sent(3'000'000, '\0');
  for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<char>(i % 251);
  NativeFile server = serve_pipe();
  ASSERT_TRUE(is_pipe(pipe_));
  const InputPipe pipe(pipe_);
  const std::jthread writer([&] {
    EXPECT_FALSE(server.append(std::array<std::string_view, 1>{sent}));
    FlushFileBuffers(win32::handle_of(server));
    server = {};
  });
  std::string got;
  std::array<std::uint8_t, 70'000> room{};
  while (const std::size_t count = pipe.read(room, {}))
    got.append(room.begin(), room.begin() + count);
  EXPECT_TRUE(got == sent);
}

TEST_F(Windows, ASilentPipeDoesNotHoldUpAStop) {
  const NativeFile server = serve_pipe();
  const InputPipe pipe(pipe_);
  std::stop_source stop;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(50ms);
    stop.request_stop();
  });
  std::array<std::uint8_t, 8> room{};
  EXPECT_EQ(pipe.read(room, stop.get_token()), 0);
  EXPECT_FALSE(server.append(std::array<std::string_view, 1>{"late"}));
  EXPECT_EQ(pipe.read(room, {}), 4);
}

TEST_F(Windows, PipesAndDevicesAreWrittenInPlace) {
  const NativeFile server = serve_pipe();
  for (const std::string& name : {pipe_, std::string("NUL"), std::string("/dev/null")}) {
    NewFile file(name, IfExists::refuse);
    EXPECT_TRUE(file.in_place()) << name;
    file.write_whole("a\nb");
  }
  std::string got(8, '\0');
  DWORD count = 0;
  ReadFile(win32::handle_of(server), got.data(), 8, &count, nullptr);
  EXPECT_EQ(got.substr(0, count), "a\nb");
}

TEST_F(Windows, CapturesLeaveNoHandleOpen) {
  const auto handles = [] {
    int count = 0;
    DWORD flags = 0;
    for (std::intptr_t handle = 4; handle < 1 << 15; handle += 4)
      count += GetHandleInformation(reinterpret_cast<HANDLE>(handle), &flags) != 0 ? 1 : 0;
    return count;
  };
  for (const char* name : {"0.pgm", "1.pgm"})
    write(name, "P5 64 64 255\n" + std::string(4096, 'x'));
  const auto capture = [&] {
    StereoCapture pairs(parse_options({path("*.pgm"), "--engine", "cpu"}));
    for (int pair = 0; pair < 2; ++pair) EXPECT_TRUE(pairs.next(1min));
  };
  capture();
  const int before = handles();
  for (int round = 0; round < 40; ++round) capture();
  // A mutex makes its event when it is first contended.
  EXPECT_TRUE(eventually([&] { return handles() < before + 20; })) << before << ' ' << handles();
}

TEST_F(Windows, AnyWordsSurviveACommandLine) {
  const std::vector<std::string> words{"program",         "",          "a b", R"(C:\ends in\)",
                                       R"(say "\"hi\\")", "%PATH% & é"};
  int count = 0;
  wchar_t** parsed = CommandLineToArgvW(win32::command_line_of(words).c_str(), &count);
  std::vector<std::string> back;
  for (int i = 0; i < count; ++i) back.push_back(win32::to_utf8(parsed[i]));
  LocalFree(static_cast<void*>(parsed));
  EXPECT_EQ(back, words);
}

TEST_F(Windows, AChildTakesOurBytesAndGivesItsOutputAndItsMessages) {
  NewFile output(path("out.json"), IfExists::refuse);
  ChildProcess child(
      {"stereoscope", "export", "-", "--size", "16x16", "-o", path("two pairs"), "--json"}, output);
  EXPECT_TRUE(child.send(std::string(256, '\n') + std::string(256, '\x1A')));
  EXPECT_TRUE(child.wait()) << child.messages();
  output.publish();
  EXPECT_EQ(nlohmann::json::parse(read_file(path("out.json"))).at("pairs_written"), 2);

  ChildProcess failing({"stereoscope", "info", path("absent.png")}, output);
  EXPECT_FALSE(failing.wait());
  EXPECT_THAT(failing.messages(), HasSubstr(path("absent.png")));
  EXPECT_THROW(ChildProcess({"no-such-program"}, output), std::system_error);
}

}  // namespace
}  // namespace stereoscope::test
