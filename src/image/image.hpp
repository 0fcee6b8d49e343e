#pragma once

#include <cstdint>
#include <vector>

namespace omnishadow {

/// Eight bits a channel, top row first, no padding.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 1;  ///< 1 grey, 3 RGB, 4 RGBA.
  std::vector<std::uint8_t> bytes;

  static Image filled(int width, int height, int channels = 1, std::uint8_t value = 0) {
    return {width, height, channels,
            std::vector<std::uint8_t>(static_cast<std::size_t>(width) * height * channels, value)};
  }

  std::uint8_t& at(int x, int y, int channel = 0) { return bytes[index(x, y) + channel]; }
  const std::uint8_t& at(int x, int y, int channel = 0) const { return bytes[index(x, y) + channel]; }
  std::size_t index(int x, int y) const { return (static_cast<std::size_t>(y) * width + x) * channels; }
  bool operator==(const Image&) const = default;
};

}  // namespace omnishadow
