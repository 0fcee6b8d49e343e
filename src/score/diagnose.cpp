#include "score/diagnose.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include <fmt/format.h>

#include "image/mask.hpp"
#include "result/result.hpp"

namespace omnishadow {
namespace {

constexpr int widest_shift = 8;

// What may have happened to a mask: a move by `shift` as seen upright, then the flips.
struct Slip {
  bool upside_down = false;
  bool mirrored = false;
  bool inverted = false;
  Pixel shift;
};

// The mean error at these judged pixels, once the slip is undone.
double error_without(const Slip& slip, const Image& golden, const Image& mask,
                     const std::vector<Pixel>& pixels) {
  std::uint64_t sum = 0;
  for (const Pixel& pixel : pixels) {
    const int x = std::clamp(pixel.x + slip.shift.x, 0, mask.width - 1);
    const int y = std::clamp(pixel.y + slip.shift.y, 0, mask.height - 1);
    sum += golden.at(pixel.x, pixel.y) ^ (slip.inverted ? 255 : 0) ^
           mask.at(slip.mirrored ? mask.width - 1 - x : x, slip.upside_down ? mask.height - 1 - y : y);
  }
  return sum / (255.0 * pixels.size());
}

// The slip that best explains these pixels. Each complication must earn its place by removing much error.
Slip likeliest_slip(const Image& golden, const Image& mask, const std::vector<Pixel>& pixels) {
  Slip best;
  double best_cost = 2;
  for (const int flips : {0, 1, 2, 3}) {
    for (int y = -widest_shift; y <= widest_shift; ++y) {
      for (int x = -widest_shift; x <= widest_shift; ++x) {
        Slip slip{.upside_down = (flips & 1) != 0, .mirrored = (flips & 2) != 0, .shift = {x, y}};
        const double error = error_without(slip, golden, mask, pixels);
        slip.inverted = error > 0.5;
        // The small terms settle ties between exact fits in favour of the simplest.
        const double cost = (std::min(error, 1 - error) + 1e-9 * (1 + x * x + y * y)) *
                            (x != 0 || y != 0 ? 1.4 : 1) * (slip.upside_down ? 1.4 : 1) *
                            (slip.mirrored ? 1.5 : 1);
        if (cost < best_cost) best = slip;
        best_cost = std::min(best_cost, cost);
      }
    }
  }
  return best;
}

std::vector<std::string> words_for(const Slip& slip) {
  std::vector<std::string> words;
  if (slip.upside_down) words.emplace_back("upside down");
  if (slip.mirrored) words.emplace_back("mirrored left to right");
  if (slip.inverted) words.emplace_back("inverted (0 is shadowed, 255 lit)");
  const auto add_shift = [&](int pixels, std::string_view way) {
    if (pixels > 0)
      words.push_back(fmt::format("shifted {} pixel{} {}", pixels, pixels == 1 ? "" : "s", way));
  };
  add_shift(slip.shift.x, "right");
  add_shift(-slip.shift.x, "left");
  add_shift(slip.shift.y, "down");
  add_shift(-slip.shift.y, "up");
  return words;
}

}  // namespace

std::optional<std::string> diagnose_mask(const Image& golden, const Image& mask) {
  std::vector<Pixel> judged;
  double lit = 0;
  for (int y = 0; y < golden.height; ++y) {
    for (int x = 0; x < golden.width; ++x) {
      if (golden.at(x, y) != visibility::not_judged) judged.push_back({x, y});
      lit += golden.at(x, y) == visibility::lit ? 1 : 0;
    }
  }
  if (judged.empty()) return {};
  if (const int brightest = std::ranges::max(mask.bytes); lit > 0 && brightest < 192) {
    return fmt::format(
        "is nowhere brighter than {} of 255: lit is full white, in grey or in all of red, green and blue; "
        "alpha is not read",
        brightest);
  }
  // The search looks at a sample, and its answer is checked on every pixel.
  std::vector<Pixel> sample;
  std::ranges::sample(judged, std::back_inserter(sample), 30'000, std::minstd_rand());
  const Slip slip = likeliest_slip(golden, mask, sample);
  const double before = error_without({}, golden, mask, judged);
  const double after = error_without(slip, golden, mask, judged);
  // A mask that, put right, is no better than one flat value was simply wrong.
  const double flat = std::min(lit, judged.size() - lit) / judged.size();
  if (!(after < 0.75 * before && after < 0.75 * flat)) return {};
  return fmt::format("looks {}: put right, its error would be {:.2f}%, not {:.2f}%",
                     fmt::join(words_for(slip), " and "), 100 * after, 100 * before);
}

}  // namespace omnishadow
