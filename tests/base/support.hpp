#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/files.hpp"

namespace omnishadow {

/// A new folder that goes when the test ends.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "omnishadow-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    write_file(path_ / name, bytes);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

inline testing::AssertionResult mentions(std::string_view text, std::string_view words) {
  if (text.contains(words)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << words << '"';
}

/// Whether `work` throws an InputError whose message has these words.
template <typename Work>
testing::AssertionResult refuses(const Work& work, std::string_view words) {
  try {
    work();
  } catch (const InputError& error) {
    return mentions(error.what(), words);
  }
  return testing::AssertionFailure() << "nothing was refused; expected \"" << words << '"';
}

/// `text` with its first `old` replaced.
inline std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

/// Other people's models, which may lie beside the checkout.
inline std::filesystem::path outside_models() { return OMNISHADOW_SOURCE_DIR "/../shared/models"; }

}  // namespace omnishadow
