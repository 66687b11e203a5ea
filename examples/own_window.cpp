// Draws both eyes in a window of its own. Its arguments are Stereoscope's, as: demo --frames 300
#include <GLFW/glfw3.h>

#include <iostream>
#include <stereoscope/capture.hpp>

namespace {

void draw(const stereoscope::EyeImage& eye, int left, int width, int height) {
  glViewport(left, 0, width, height);
  glBindTexture(GL_TEXTURE_2D, eye.texture);
  glBegin(GL_TRIANGLE_STRIP);
  for (const int corner : {0, 1, 2, 3}) {
    glTexCoord2i(corner % 2, corner / 2);
    glVertex2i(2 * (corner % 2) - 1, 1 - 2 * (corner / 2));
  }
  glEnd();
}

void show(GLFWwindow* window, const std::vector<std::string>& arguments) {
  stereoscope::StereoCapture capture(stereoscope::parse_options(arguments),
                                     {.destination = stereoscope::Destination::textures,
                                      .gl_loader = glfwGetProcAddress,
                                      .real_time = true});
  glEnable(GL_TEXTURE_2D);
  int drawn = 0;
  for (; glfwWindowShouldClose(window) == 0 && !capture.finished(); glfwPollEvents()) {
    const std::optional<stereoscope::StereoPair> pair = capture.next(std::chrono::milliseconds(50));
    if (!pair) continue;
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    draw(pair->left, 0, width / 2, height);
    draw(pair->right, width / 2, width - width / 2, height);
    glfwSwapBuffers(window);
    ++drawn;
  }
  std::cout << "drew " << drawn << " pairs through " << capture.mode() << '\n';
}

}  // namespace

int main(int count, char** words) try {
  GLFWwindow* window =
      glfwInit() != 0 ? glfwCreateWindow(1280, 400, "My own window", nullptr, nullptr) : nullptr;
  if (window == nullptr) throw std::runtime_error("cannot open a window. Set DISPLAY.");
  glfwMakeContextCurrent(window);
  show(window, {words + 1, words + count});
  glfwTerminate();
  return 0;
} catch (const std::runtime_error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
