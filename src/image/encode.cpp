#include <cstdlib>
#include <memory>
#include <new>

#include <libdeflate.h>

#include "image/png.hpp"

namespace {

// stb's own deflate is several times slower, and makes larger files. stb frees the result.
unsigned char* deflate_for_stb(const unsigned char* data, int size, int* packed_size, int /*level*/) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(4), libdeflate_free_compressor);
  if (!compressor) return nullptr;
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  auto* packed = static_cast<unsigned char*>(std::malloc(room));
  if (packed == nullptr) return nullptr;
  *packed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, packed, room));
  return packed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBIW_CRC32(buffer, size) libdeflate_crc32(0, buffer, size)
#include <stb_image_write.h>

namespace omnishadow {
namespace {

void append_to_string(void* text, void* data, int size) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
}

}  // namespace

std::string encode_png(const Image& image) {
  // Left to itself, stb tries all five filters on every row. "Up" suits masks and shaded pictures alike.
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 2;
  std::string file;
  if (stbi_write_png_to_func(append_to_string, &file, image.width, image.height, image.channels,
                             image.bytes.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return file;
}

std::string encode_jpeg(const Image& image, int quality) {
  std::string file;
  stbi_write_jpg_to_func(append_to_string, &file, image.width, image.height, image.channels,
                         image.bytes.data(), quality);
  return file;
}

void write_png(const std::filesystem::path& path, const Image& image, Durable durable) {
  write_file(path, encode_png(image), durable);
}

}  // namespace omnishadow
