#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "image/image.hpp"

namespace omnishadow {

/// Decodes a PNG (grey, palette, RGB or RGBA, of any bit depth) or a JPEG into 1, 3 or 4 `channels`. Colour
/// becomes grey by its luma, and equal channels keep their value. Throws InputError, starting with `name`,
/// for a broken image, and before it allocates for one with a side past `limits::image_side`.
Image decode_image(std::string_view bytes, int channels, std::string_view name);

/// `decode_image` on a file.
Image read_image(const std::filesystem::path& path, int channels);

/// The bytes of a PNG file. Safe on any thread.
std::string encode_png(const Image& image);

/// The bytes of a JPEG file; `quality` is from 1 to 100.
std::string encode_jpeg(const Image& image, int quality = 85);

/// Writes a PNG file, as `write_file` does.
void write_png(const std::filesystem::path& path, const Image& image, Durable durable = Durable::no);

}  // namespace omnishadow
