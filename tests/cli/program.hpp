#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>

#include "result/result.hpp"

namespace omnishadow {

/// How one run of the program ended.
struct Ended {
  int status = 0;
  std::string out;
  std::string err;

  /// Throws unless stdout is one result and nothing else.
  RunResult json() const;
};

/// Whether it exited with `status`, and printed `words` on either stream.
testing::AssertionResult exits(const Ended& ended, int status, const std::string& words = "");

/// Runs the real program in an empty folder that holds `room.toml`: a small floor, a box and `block.obj`.
class Program : public testing::Test {
 protected:
  Program();
  ~Program() override;

  /// Runs a line of shell in the folder, where `$omnishadow` is the program.
  Ended shell(const std::string& line) const;
  Ended run(const std::string& arguments) const { return shell("\"$omnishadow\" " + arguments); }

  /// Replaces the first `from` in a file, which must hold it.
  void edit(const std::string& file, const std::string& from, const std::string& to) const;
  /// Each file under a folder, with its bytes.
  std::map<std::string, std::string> files_in(const std::string& name) const;

  std::filesystem::path folder;
};

}  // namespace omnishadow
