#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace omnishadow {

/// The file's bytes. Throws InputError, naming the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// Writes the file whole or not at all, making its folders. Throws InputError, naming the file and the cause.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The folder that holds the bundled `scenes/` and `golden/`: the checkout, or an installed copy's data.
std::filesystem::path data_folder();

}  // namespace omnishadow
