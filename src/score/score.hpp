#pragma once

#include <cstdint>
#include <vector>

#include "image/mask.hpp"
#include "result/result.hpp"

namespace omnishadow {

/// Exact sums over the judged pixels of one light or, added up, of several.
struct ErrorSums {
  std::uint64_t judged = 0;  ///< Pixels.
  std::uint64_t wrong = 0;   ///< Pixels.
  std::uint64_t edge = 0;    ///< Like the rest, in 255ths of a pixel.
  std::uint64_t leak = 0;
  std::uint64_t acne = 0;
  std::uint64_t seam = 0;

  ErrorSums& operator+=(const ErrorSums& other);
  /// All zero where nothing is judged.
  Scores scores() const;
  bool operator==(const ErrorSums&) const = default;
};

/// The side of a tile, in pixels. Those of the last column and row may be cut short.
constexpr int score_tile = 16;

/// One tile's share of the sums, in 255ths of a pixel.
struct TileError {
  std::uint16_t edge = 0;
  std::uint16_t leak = 0;
  std::uint16_t acne = 0;

  bool operator==(const TileError&) const = default;
};

struct MaskScore {
  ErrorSums sums;
  int tile_columns = 0;
  std::vector<TileError> tiles;  ///< Row by row from the top.
  Pixel
      worst;  ///< The worst pixel of the tile with the most leak and acne or, with none, the most edge error.
};

/// How far the edge band reaches in an image of this height, in pixels.
int edge_band_radius(int height);

/// One light's golden, prepared once for any number of masks. Its methods are safe on any thread.
/// A mask is a grey image of the golden's size; another size is an InputError that names both.
class Scorer {
 public:
  /// Throws InputError if the golden holds a value that no golden has, or the seams are of another size.
  explicit Scorer(const LightTruth& truth);

  MaskScore score(const Image& mask) const;

  /// An RGB picture: the golden in greys, with edge error in yellow, leak in red, acne in blue and seam in
  /// magenta.
  Image diff(const Image& mask) const;

  const Image& golden() const { return golden_; }
  std::uint64_t judged() const { return judged_; }

 private:
  void require_same_size(const Image& mask) const;

  Image golden_;
  Image kinds_;  ///< For each pixel, the sums that its error goes to.
  std::uint64_t judged_ = 0;
};

}  // namespace omnishadow
