#include "scene/cookie.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "image/png.hpp"

namespace omnishadow {

Cookie lantern_cookie() {
  constexpr int side = 256;
  constexpr std::array<std::array<int, 3>, 6> glass{
      {{255, 150, 110}, {120, 215, 255}, {255, 245, 220}, {255, 215, 120}, {160, 245, 160}, {215, 165, 255}}};
  Cookie cookie;
  for (std::size_t face = 0; face < cookie.size(); ++face) {
    cookie[face] = Image::filled(side, side, 3);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        // Coordinates along the two diagonals, in panes: the bars cross at the face's corners.
        const glm::vec2 pane = glm::vec2(x + y + 1, x - y + side) * (3.0F / side);
        const glm::vec2 from_bar = 0.5F - glm::abs(glm::fract(pane) - 0.5F);
        const float open = glm::smoothstep(0.05F, 0.09F, std::min(from_bar.x, from_bar.y));
        const bool clear = (static_cast<int>(pane.x) + static_cast<int>(pane.y)) % 2 == 0;
        for (int channel = 0; channel < 3; ++channel) {
          cookie[face].at(x, y, channel) =
              static_cast<std::uint8_t>(glm::mix(70, clear ? 255 : glass[face][channel], open));
        }
      }
    }
  }
  return cookie;
}

Cookie read_cookie(const std::vector<std::filesystem::path>& files) {
  Cookie cookie;
  if (files.size() != 1 && files.size() != cookie.size()) {
    throw InputError(fmt::format("a cookie is one image or six, got {}", files.size()));
  }
  for (std::size_t face = 0; face < cookie.size(); ++face) {
    const Image& image = cookie[face] = face < files.size() ? read_image(files[face], 3) : cookie[0];
    if (image.width != image.height || image.width != cookie[0].width) {
      throw InputError(fmt::format("{} is {}x{}, but a cookie's faces must be square and of one size",
                                   files[face].string(), image.width, image.height));
    }
  }
  return cookie;
}

}  // namespace omnishadow
