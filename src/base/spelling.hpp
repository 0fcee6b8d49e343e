#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace omnishadow {

/// The choice that `word` is most likely a slip for; none if it is far from them all.
std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& choices);

/// The message for a word that is none of `choices`: `unknown preset "cub"; did you mean "cube"?`, with the
/// choices listed where they are few. `what` is the kind of word.
std::string unknown_word(std::string_view what, std::string_view word,
                         const std::vector<std::string>& choices);

}  // namespace omnishadow
