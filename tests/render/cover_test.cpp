#include "render/cover.hpp"

#include <random>

#include <gtest/gtest.h>

#include "render/commands.hpp"
#include "render/device.hpp"
#include "shadow/cells.hpp"

namespace omnishadow {
namespace {

/// Patches of one shade, from single cells to most of the picture.
std::vector<Shade> patchwork(glm::ivec2 grid, std::mt19937& random) {
  std::vector<Shade> cells(static_cast<std::size_t>(grid.x) * grid.y, Shade::lit);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  for (int patch = 1, patches = 2 + below(400); patch < patches; ++patch) {
    const glm::ivec2 first{below(grid.x), below(grid.y)};
    const glm::ivec2 end = glm::min(first + 1 + glm::ivec2{below(grid.x), below(grid.y)} / patch, grid);
    const auto shade = static_cast<Shade>(below(5));
    for (int y = first.y; y < end.y; ++y)
      std::fill(&cells[y * grid.x + first.x], &cells[y * grid.x] + end.x, shade);
  }
  return cells;
}

/// How often the driver shades each pixel. Where it is given a wrong place, that counts as ten times.
Image count_shadings(Device& device, const Cover& cover, glm::ivec2 size) {
  const std::string main = R"(
    in vec2 screen_uv;
    uniform vec2 picture_size;
    out vec4 count;
    void main() { count = vec4(distance(screen_uv * picture_size, gl_FragCoord.xy) < 0.004 ? 1 : 10) / 255.0; })";
  const gl::Program& program = device.state().program(
      {{GL_VERTEX_SHADER, "#version 330 core\n", {device.state().shaders({}).file("screen.vert")}},
       {GL_FRAGMENT_SHADER, "#version 330 core\n", {{"main", main}}}});
  const gl::Texture counts({.format = gl::r8, .size = size});
  const gl::Framebuffer target({&counts});
  target.bind();
  clear_target(0.F, {});
  program.use();
  program.set("picture_size", glm::vec2(size));
  const Enabled blend(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  Counters unused;
  device.state().draw(cover, unused);
  return target.read_grey();
}

TEST(Cover, ShadesEachPixelOfItsCellsOnceAndNoOther) {
  Device device({});
  std::mt19937 random(4);
  const auto sizes = std::to_array<glm::ivec2>({{640, 360}, {293, 171}, {150, 8192}, {8192, 130}, {7, 5}});
  for (int trial = 0; trial < 20; ++trial) {
    const glm::ivec2 size = sizes[trial % sizes.size()];
    const glm::ivec2 grid = cell_grid(size);
    const std::vector<Shade> cells = patchwork(grid, random);
    const auto wanted = [&](int x, int y) {
      const Shade cell = cells[std::max(y, 0) / cell_pixels * grid.x + std::max(x, 0) / cell_pixels];
      return cell == Shade::lit || cell == Shade::dark;
    };
    // Every third is drawn as on other drivers.
    const Screen screen = trial % 3 == 2 ? Screen{size} : device.state().screen(size);
    const Spill spill = trial % 4 == 1 ? Spill::yes : Spill::no;
    const Image counts =
        count_shadings(device, cover_cells(cells, Shade::lit, Shade::dark, screen, spill), size);
    int wrong = 0;
    for (int at = 0; at < size.x * size.y; ++at) {
      const int x = at % size.x;
      const int y = at / size.x;
      const int least = wanted(x, y) ? 1 : 0;
      int most = least;
      if (spill == Spill::yes && (x % cell_pixels == 0 || y % cell_pixels == 0))
        most +=
            std::ranges::count(std::array{wanted(x - 1, y), wanted(x, y - 1), wanted(x - 1, y - 1)}, true);
      wrong += counts.bytes[at] < least || counts.bytes[at] > most ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0) << trial;
  }
  device.context().check();
}

}  // namespace
}  // namespace omnishadow
