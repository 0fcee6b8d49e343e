#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace omnishadow {

/// The file's bytes. Throws InputError, naming the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// Whether a write must also outlast a power cut, which costs a wait for the disk.
enum class Durable { no, yes };

/// Writes the file whole or not at all, making its folders. Throws InputError, naming the file and the cause.
void write_file(const std::filesystem::path& path, std::string_view bytes, Durable durable = Durable::no);

/// Any text as the name of one visible file, of at most 160 bytes, that CI artifact stores accept. Different
/// texts get different names, and ordinary ones (with spaces or non-ASCII letters too) stay as they are.
/// `cube:size=256` becomes `cube@size=256`.
std::string safe_file_name(std::string_view text);

/// The folder that holds the bundled `scenes/` and `golden/`: the checkout, or an installed copy's data.
std::filesystem::path data_folder();

}  // namespace omnishadow
