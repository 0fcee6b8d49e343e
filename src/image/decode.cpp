#include <climits>
#include <memory>

#include <fmt/core.h>
#include <stb_image.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/png.hpp"

namespace omnishadow {

Image decode_image(std::string_view bytes, int channels, std::string_view name) {
  // stb reads other formats too, some with no signature, and would make a picture of almost anything.
  if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8")) {
    throw InputError(fmt::format("{}: not a PNG or JPEG image", name));
  }
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  Image image{.channels = channels};
  int stored = 0;
  if (stbi_info_from_memory(data, size, &image.width, &image.height, &stored) == 0) {
    throw InputError(
        fmt::format("{}: the image's header is damaged, or its size is past the limit of {} a side", name,
                    limits::image_side));
  }
  if (image.width > limits::image_side || image.height > limits::image_side) {
    throw InputError(fmt::format("{}: the image is {}x{}, past the limit of {} a side", name, image.width,
                                 image.height, limits::image_side));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &image.width, &image.height, &stored, channels), stbi_image_free);
  if (!pixels) throw InputError(fmt::format("{}: the image is damaged or cut short", name));
  image.bytes.assign(pixels.get(), pixels.get() + image.index(0, image.height));
  return image;
}

Image read_image(const std::filesystem::path& path, int channels) {
  return decode_image(read_file(path), channels, path.string());
}

}  // namespace omnishadow
