#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace omnishadow {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

void require_success(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void write_bytes(const fs::path& path, std::string_view bytes, Durable durable) {
  OpenFile file(std::fopen(path.c_str(), "wbe"));
  require_success(file != nullptr);
  require_success(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  if (durable == Durable::yes)
    require_success(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0);
  require_success(std::fclose(file.release()) == 0);
}

// Some file systems cannot sync a folder. The file is whole either way, so that is no error.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

std::string read_file(const fs::path& path) {
  try {
    std::string bytes(fs::file_size(path), '\0');
    const OpenFile file(std::fopen(path.c_str(), "rbe"));
    require_success(file != nullptr);
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    require_success(std::ferror(file.get()) == 0);
    return bytes;
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.code().message()));
  }
}

void write_file(const fs::path& path, std::string_view bytes, Durable durable) {
  static std::atomic<unsigned> serial;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const fs::path draft = folder / fmt::format(".omnishadow-{}-{}.tmp", getpid(), serial++);
  try {
    fs::create_directories(folder);
    write_bytes(draft, bytes, durable);
    fs::rename(draft, path);
    if (durable == Durable::yes) sync_folder(folder);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw InputError(fmt::format("cannot write {}: {}", path.string(), error.code().message()));
  }
}

std::string safe_file_name(std::string_view text) {
  constexpr std::string_view reserved = R"(/\*?"<>|%@)";
  std::string name;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool at_an_end = i == 0 || i + 1 == text.size();
    if (byte < ' ' || byte == 0x7F || reserved.contains(text[i]) ||
        (at_an_end && (byte == '.' || byte == ' '))) {
      name += fmt::format("%{:02X}", byte);
    } else {
      name += byte == ':' ? '@' : text[i];
    }
  }
  if (name.empty()) return "%";
  if (name.size() <= 160) return name;
  std::size_t kept = 120;
  while (kept > 0 && (name[kept] & 0xC0) == 0x80) --kept;  // Keep UTF-8 sequences whole.
  return name.substr(0, kept) + "%~" + hash_of(text);
}

fs::path data_folder() {
  std::error_code ignored;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  const fs::path installed = prefix / "share" / "omnishadow";
  return fs::is_directory(installed / "scenes", ignored) ? installed : fs::path(OMNISHADOW_CHECKOUT);
}

}  // namespace omnishadow
