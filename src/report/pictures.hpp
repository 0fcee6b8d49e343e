#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "image/image.hpp"
#include "result/result.hpp"

namespace omnishadow {

/// Where a case's pictures come from. Each is asked for only if it is kept, on the calling thread, and
/// `shaded` and `shadow_map` may be left empty.
struct CasePictures {
  std::function<Image(int light)> golden;
  std::function<Image(int light)> mask;
  std::function<Image(int light)> diff;
  std::function<Image()> shaded;
  std::function<Image(int max_side)> shadow_map;
  /// The lights that leave `SCENE/SPEC/{golden,mask,diff}-N.png`: those that failed, or all of them in
  /// `score`.
  std::vector<int> named_lights;
};

/// `SCENE/SPEC/KIND-N.png`, relative to the output folder; `kind` is `golden`, `mask` or `diff`.
std::string named_picture(std::string_view scene, std::string_view technique, std::string_view kind,
                          int light);

/// Chooses the pictures that a case keeps, and writes them on another thread.
///
/// Beside the named lights, a case keeps its worst light at full size, and previews of the shaded image and
/// the shadow map. These go into `pictures/` under a hash of their content, so that equal pictures are
/// encoded once, whichever process made them. Make the keeper in the process that uses it, not before a fork.
class PictureKeeper {
 public:
  explicit PictureKeeper(std::filesystem::path out);

  /// Fills in the picture names of `result`, whose scene, technique and `per_light` scores must be set.
  void keep(CaseResult& result, const CasePictures& pictures);

  /// Waits until every file is written. This or a later `keep` throws InputError if one could not be.
  /// The destructor waits too, but cannot tell.
  void flush();

 private:
  std::filesystem::path out_;
  std::set<std::string> stored_;
  std::future<void> writing_;
};

}  // namespace omnishadow
