#include "report/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "image/png.hpp"
#include "report/picture_files.hpp"

namespace omnishadow {
namespace {

constexpr int preview_side = 384;
constexpr int preview_quality = 75;

struct PendingPicture {
  std::filesystem::path file;
  Image image;
};

/// Averages square blocks, of the least size that makes the image a preview.
Image preview_of(const Image& image) {
  const int block = (std::max(image.width, image.height) + preview_side - 1) / preview_side;
  if (block <= 1) return image;
  Image small =
      Image::filled(std::max(image.width / block, 1), std::max(image.height / block, 1), image.channels);
  const int across = std::min(block, image.width);
  const int down = std::min(block, image.height);
  const float share = 1.0F / static_cast<float>(across * down);
  std::vector<std::uint16_t> columns(image.index(0, 1));
  for (int y = 0; y < small.height; ++y) {
    std::ranges::fill(columns, 0);
    for (int row = 0; row < down; ++row) {
      const std::uint8_t* source = &image.at(0, y * block + row);
      std::transform(columns.begin(), columns.end(), source, columns.begin(), std::plus{});
    }
    std::uint8_t* target = &small.at(0, y);
    for (int x = 0; x < small.width; ++x) {
      for (int channel = 0; channel < image.channels; ++channel) {
        int sum = across * down / 2;
        for (int i = 0; i < across; ++i) sum += columns[(x * block + i) * image.channels + channel];
        *target++ = static_cast<std::uint8_t>(static_cast<float>(sum) * share);
      }
    }
  }
  return small;
}

void write_pictures(const std::vector<PendingPicture>& pictures) {
  for (const auto& [file, image] : pictures) {
    write_file(file, file.extension() == ".png" ? encode_png(image)
                                                : encode_jpeg(preview_of(image), preview_quality));
  }
}

std::string content_name(const Image& image, std::string_view format) {
  const std::string hash = hash_of({reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()});
  return fmt::format("{}/{}-{}x{}.{}", shared_pictures, hash.substr(0, 20), image.width, image.height,
                     format);
}

/// A failure that has been mended must not leave its pictures to be taken for this run's. Only a diff marks a
/// set as ours: `render` writes masks of the same name.
void remove_old_failure(const std::filesystem::path& out, const CaseResult& result, int light) {
  std::error_code ignored;
  if (!std::filesystem::remove(out / named_picture(result.scene, result.technique, "diff", light), ignored))
    return;
  for (const char* kind : {"golden", "mask"}) {
    std::filesystem::remove(out / named_picture(result.scene, result.technique, kind, light), ignored);
  }
}

}  // namespace

std::string named_picture(std::string_view scene, std::string_view technique, std::string_view kind,
                          int light) {
  return fmt::format("{}/{}/{}-{}.png", safe_file_name(scene), safe_file_name(technique), kind, light);
}

PictureKeeper::PictureKeeper(std::filesystem::path out) : out_(std::move(out)) {}

void PictureKeeper::keep(CaseResult& result, const CasePictures& pictures) {
  flush();
  std::vector<PendingPicture> pending;
  const auto shared = [&](Image image, std::string_view format) {
    if (image.bytes.empty()) return std::string();
    std::string name = content_name(image, format);
    std::error_code ignored;
    if (stored_.insert(name).second && !std::filesystem::exists(out_ / name, ignored)) {
      pending.push_back({out_ / name, std::move(image)});
    }
    return name;
  };
  const auto worst = std::ranges::max_element(result.per_light, {},
                                              [](const LightResult& light) { return light.scores.error; });

  for (int i = 0; i < std::ssize(result.per_light); ++i) {
    LightResult& light = result.per_light[i];
    const bool named = std::ranges::contains(pictures.named_lights, i);
    if (!named) remove_old_failure(out_, result, i);
    if (!named && &light != &*worst) continue;
    const auto store = [&](const char* kind, Image image) {
      if (!named) return shared(std::move(image), "png");
      std::string name = named_picture(result.scene, result.technique, kind, i);
      pending.push_back({out_ / name, std::move(image)});
      return name;
    };
    // Many failing lights are written as they come, so that they are never all in memory.
    write_pictures(std::exchange(pending, {}));
    light.golden = store("golden", pictures.golden(i));
    light.mask = store("mask", pictures.mask(i));
    light.diff = store("diff", pictures.diff(i));
  }
  if (pictures.shaded) result.shaded = shared(pictures.shaded(), "jpeg");
  if (pictures.shadow_map) result.shadow_map = shared(pictures.shadow_map(preview_side), "jpeg");
  if (!pending.empty()) writing_ = std::async(std::launch::async, write_pictures, std::move(pending));
}

void PictureKeeper::flush() {
  if (writing_.valid()) writing_.get();
}

}  // namespace omnishadow
