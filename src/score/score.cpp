#include "score/score.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>

#include "base/error.hpp"

namespace omnishadow {
namespace {

// The bits of a pixel's kind.
enum KindBit { judged_bit, edge_bit, leak_bit, acne_bit, seam_bit };

// Eight pixels at a time.
using Word = std::uint64_t;
constexpr Word low_bits = 0x0101010101010101;

Word load_word(const std::uint8_t* bytes, int count) {
  Word word = 0;
  std::memcpy(&word, bytes, count);
  return word;
}

// 255 in each byte that has the bit.
Word bytes_with(Word kinds, KindBit bit) { return (kinds >> bit & low_bits) * 255; }

unsigned sum_of_bytes(Word word) {
  constexpr Word even = 0x00FF00FF00FF00FF;
  return ((word & even) + (word >> 8 & even)) * 0x0001000100010001 >> 48;
}

// For each pixel, the OR of the values within `radius` of it, diagonals included.
Image spread(const Image& values, int radius) {
  const int width = values.width;
  Image result = Image::filled(width, values.height);
  std::vector<std::uint8_t> padded(width + 2 * radius);
  const auto merge = [width](std::uint8_t* into, const std::uint8_t* from) {
    for (int x = 0; x < width; ++x) into[x] |= from[x];
  };
  for (int y = 0; y < values.height; ++y) {
    std::ranges::fill(padded, 0);
    for (int row = std::max(y - radius, 0); row <= std::min(y + radius, values.height - 1); ++row) {
      merge(&padded[radius], &values.at(0, row));
    }
    for (int shift = 0; shift <= 2 * radius; ++shift) merge(&result.at(0, y), &padded[shift]);
  }
  return result;
}

// One bit for each of a golden's values, and 0 for any other.
constexpr std::uint8_t shadowed_flag = 1;
constexpr std::uint8_t lit_flag = 2;
constexpr std::uint8_t not_judged_flag = 4;

Image flags_of(const Image& golden) {
  Image flags = golden;
  for (std::uint8_t& value : flags.bytes) {
    value = (value == visibility::shadowed ? shadowed_flag : 0) | (value == visibility::lit ? lit_flag : 0) |
            (value == visibility::not_judged ? not_judged_flag : 0);
  }
  if (std::memchr(flags.bytes.data(), 0, flags.bytes.size()) != nullptr) {
    throw InputError("the golden is damaged: it has a value other than 0, 128 and 255");
  }
  return flags;
}

bool same_shape(const Image& a, const Image& b) {
  return a.width == b.width && a.height == b.height && a.channels == b.channels;
}

// The pixel of most error in the worst tile, counting edge error only where there is no other.
Pixel worst_pixel(const MaskScore& score, const Image& mask, const Image& golden, const Image& kinds) {
  const auto worst = std::ranges::max_element(
      score.tiles, {}, [](const TileError& tile) { return std::pair(tile.leak + tile.acne, tile.edge); });
  const int tile = static_cast<int>(worst - score.tiles.begin());
  const int wanted = worst->leak + worst->acne > 0 ? 1 << leak_bit | 1 << acne_bit : 1 << edge_bit;
  const Pixel corner{tile % score.tile_columns * score_tile, tile / score.tile_columns * score_tile};
  Pixel found = corner;
  int most = 0;
  for (int y = corner.y; y < std::min(corner.y + score_tile, mask.height); ++y) {
    for (int x = corner.x; x < std::min(corner.x + score_tile, mask.width); ++x) {
      const int error = (kinds.at(x, y) & wanted) != 0 ? mask.at(x, y) ^ golden.at(x, y) : 0;
      if (error > most) found = {x, y};
      most = std::max(most, error);
    }
  }
  return found;
}

}  // namespace

ErrorSums& ErrorSums::operator+=(const ErrorSums& other) {
  judged += other.judged;
  wrong += other.wrong;
  edge += other.edge;
  leak += other.leak;
  acne += other.acne;
  seam += other.seam;
  return *this;
}

Scores ErrorSums::scores() const {
  if (judged == 0) return {};
  const auto share = [&](std::uint64_t sum) { return static_cast<double>(sum) / (255.0 * judged); };
  return {.error = share(edge + leak + acne),
          .edge = share(edge),
          .leak = share(leak),
          .acne = share(acne),
          .seam = share(seam),
          .wrong = share(255 * wrong)};
}

int edge_band_radius(int height) { return std::max(2, height / 360); }

Scorer::Scorer(const LightTruth& truth) : golden_(truth.golden) {
  if (golden_.channels != 1 || golden_.bytes.empty() || !same_shape(golden_, truth.seams)) {
    throw InputError("the golden is damaged: it and its seams are not grey images of one size");
  }
  const Image flags = flags_of(golden_);
  kinds_ = spread(flags, edge_band_radius(golden_.height));
  // Plain pointers, because a store of a byte might otherwise change a vector, and the loop would stay
  // scalar.
  const std::uint8_t* own = flags.bytes.data();
  const std::uint8_t* seams = truth.seams.bytes.data();
  std::uint8_t* kinds = kinds_.bytes.data();
  std::uint32_t judged = 0;
  for (std::size_t i = 0, count = flags.bytes.size(); i < count; ++i) {
    const std::uint8_t seam = seams[i] != 0 ? 1 << seam_bit : 0;
    const std::uint8_t far_from_edge = (own[i] == lit_flag ? 1 << acne_bit : 1 << leak_bit) | seam;
    const std::uint8_t kind = (kinds[i] != own[i] ? 1 << edge_bit : far_from_edge) | 1 << judged_bit;
    const bool is_judged = own[i] != not_judged_flag;
    kinds[i] = is_judged ? kind : 0;
    judged += is_judged ? 1 : 0;
  }
  judged_ = judged;
}

void Scorer::require_same_size(const Image& mask) const {
  if (mask.channels != 1) throw InputError("a mask must be a grey image");
  if (!same_shape(mask, golden_)) {
    throw InputError(fmt::format("the mask is {}x{}, but the scene's image is {}x{}", mask.width, mask.height,
                                 golden_.width, golden_.height));
  }
}

MaskScore Scorer::score(const Image& mask) const {
  static_assert(score_tile % sizeof(Word) == 0 && score_tile * score_tile * 255 <= UINT16_MAX);
  require_same_size(mask);
  MaskScore result{.sums = {.judged = judged_}, .tile_columns = (mask.width + score_tile - 1) / score_tile};
  result.tiles.resize(result.tile_columns * ((mask.height + score_tile - 1) / score_tile));
  for (int y = 0; y < mask.height; ++y) {
    const std::array rows{&mask.at(0, y), &golden_.at(0, y), &kinds_.at(0, y)};
    TileError* tiles = &result.tiles[y / score_tile * result.tile_columns];
    const auto add = [&](int x, int count) {
      const Word kinds = load_word(rows[2] + x, count);
      // A judged golden is 0 or 255, so |mask - golden| is their XOR.
      const Word error =
          (load_word(rows[0] + x, count) ^ load_word(rows[1] + x, count)) & bytes_with(kinds, judged_bit);
      if (error == 0) return;
      TileError& tile = tiles[x / score_tile];
      tile.edge += sum_of_bytes(error & bytes_with(kinds, edge_bit));
      tile.leak += sum_of_bytes(error & bytes_with(kinds, leak_bit));
      tile.acne += sum_of_bytes(error & bytes_with(kinds, acne_bit));
      result.sums.seam += sum_of_bytes(error & bytes_with(kinds, seam_bit));
      result.sums.wrong += sum_of_bytes(error >> 7 & low_bits);
    };
    int x = 0;
    for (; x + 8 <= mask.width; x += 8) add(x, 8);
    if (x < mask.width) add(x, mask.width - x);
  }
  for (const TileError& tile : result.tiles)
    result.sums += {.edge = tile.edge, .leak = tile.leak, .acne = tile.acne};
  result.worst = worst_pixel(result, mask, golden_, kinds_);
  return result;
}

Image Scorer::diff(const Image& mask) const {
  using Rgb = std::array<int, 3>;
  require_same_size(mask);
  Image picture = Image::filled(mask.width, mask.height, 3);
  std::uint8_t* out = picture.bytes.data();
  for (std::size_t i = 0; i < mask.bytes.size(); ++i, out += 3) {
    const int kind = kinds_.bytes[i];
    const int grey = kind == 0 ? 16 : golden_.bytes[i] == visibility::lit ? 96 : 48;
    const int error = kind == 0 ? 0 : mask.bytes[i] ^ golden_.bytes[i];
    std::memset(out, grey, 3);
    if (error == 0) continue;
    const auto is = [kind](KindBit bit) { return (kind >> bit & 1) != 0; };
    const Rgb colour = is(edge_bit)   ? Rgb{255, 214, 0}
                       : is(seam_bit) ? Rgb{255, 0, 255}
                       : is(leak_bit) ? Rgb{255, 40, 40}
                                      : Rgb{30, 144, 255};
    // Even the faintest error gets a third of its colour, because grey acne matters.
    const int weight = 85 + error * 2 / 3;
    for (int channel = 0; channel < 3; ++channel)
      out[channel] = grey + (colour[channel] - grey) * weight / 255;
  }
  return picture;
}

}  // namespace omnishadow
