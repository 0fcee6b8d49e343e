#include "golden/change.hpp"

#include <algorithm>

namespace omnishadow {
namespace {

constexpr std::uint64_t negligible_strays = 2;  ///< Off any edge: a ray can graze a sliver alone.

bool is_on_an_edge(const Image& image, int x, int y) {
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.width - 1); ++column) {
      if (image.at(column, row) != image.at(x, y)) return true;
    }
  }
  return false;
}

GoldenChange compare_images(const Image& before, const Image& after) {
  if (before == after) return {0, true};
  if (before.width != after.width || before.height != after.height) return {after.bytes.size(), false};
  std::uint64_t pixels = 0;
  std::uint64_t strays = 0;
  for (int y = 0; y < after.height; ++y) {
    for (int x = 0; x < after.width; ++x) {
      if (before.at(x, y) == after.at(x, y)) continue;
      ++pixels;
      if (!is_on_an_edge(after, x, y)) ++strays;
    }
  }
  return {pixels, pixels <= negligible_pixels(after.bytes.size()) && strays <= negligible_strays};
}

}  // namespace

std::uint64_t negligible_pixels(std::uint64_t image_pixels) {
  return std::max<std::uint64_t>(image_pixels / 10000, 16);
}

GoldenChange compare_goldens(const LightTruth& before, const LightTruth& after) {
  const GoldenChange change = compare_images(before.golden, after.golden);
  return {change.pixels, change.negligible && compare_images(before.seams, after.seams).negligible};
}

Image change_picture(const Image& before, const Image& after) {
  Image picture = Image::filled(after.width, after.height, 3);
  for (std::size_t pixel = 0; pixel < after.bytes.size(); ++pixel) {
    const std::uint8_t was = before.bytes[pixel];
    const std::uint8_t is = after.bytes[pixel];
    std::uint8_t* rgb = &picture.bytes[pixel * 3];
    if (was == is) {
      std::fill_n(rgb, 3, 48 + is / 2);
    } else {
      rgb[is < was ? 0 : 2] = 255;
    }
  }
  return picture;
}

}  // namespace omnishadow
