#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/hash.hpp"
#include "report/overview.hpp"
#include "report/picture_files.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"
#include "result/json.hpp"

namespace omnishadow {

const std::map<std::string_view, std::string_view>& report_page_files();

namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < count; ++k) group |= static_cast<std::uint8_t>(bytes[i + k]) << (16 - 8 * k);
    for (std::size_t k = 0; k <= count; ++k) text[i / 3 * 4 + k] = digits[group >> (18 - 6 * k) & 63];
  }
  return text;
}

/// A JSON list of the runs, without its layout. With no `<`, nothing in it can end its script element.
std::string script_json(const std::vector<RunResult>& runs) {
  std::string json = "[";
  for (const RunResult& run : runs) {
    if (json.size() > 1) json += ',';
    bool line_start = false;
    for (const char c : result_json(run)) {
      line_start = c == '\n' || (line_start && c == ' ');
      if (c == '<') {
        json += "\\u003c";
      } else if (!line_start) {
        json += c;
      }
    }
  }
  return json + ']';
}

/// The page's files of one kind, in the order of their names. Modules lose their imports and become one,
/// since a page that is a single file has nowhere to import from.
std::string joined_files(std::string_view extension) {
  std::string all;
  for (auto [name, text] : report_page_files()) {
    if (!name.ends_with(extension)) continue;
    while (text.starts_with("import ")) text.remove_prefix(text.find(";\n") + 2);
    all += text;
  }
  return all;
}

/// index.html with each `{{name}}` replaced. One pass, so that no value is searched for names.
std::string filled_page(const std::map<std::string_view, std::string>& values) {
  std::string page;
  std::string_view rest = report_page_files().at("index.html");
  for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    page += rest.substr(0, open);
    page += values.at(rest.substr(open + 2, close - open - 2));
    rest.remove_prefix(close + 2);
  }
  return page += rest;
}

/// The pictures inside a page, each once.
class Gallery {
 public:
  Gallery(std::filesystem::path folder, std::size_t room) : folder_(std::move(folder)), room_(room) {}

  /// Takes in all the pictures and turns each name into its id in the page or, without room, clears them all.
  bool add(const std::vector<std::string*>& names) {
    std::map<std::string, std::string> fresh;
    std::size_t bytes = 0;
    for (std::string* name : names) {
      const std::optional<PictureFile> picture = read_picture(folder_, *name);
      *name = picture ? hash_of(picture->bytes).substr(0, 12) : "";
      if (!picture || elements_.contains(*name) || fresh.contains(*name)) continue;
      fresh[*name] =
          fmt::format("<script type=\"text/plain\" id=\"picture-{}\">data:image/{};base64,{}</script>\n",
                      *name, picture->format, base64(picture->bytes));
      bytes += fresh[*name].size();
    }
    if (bytes > room_) {
      for (std::string* name : names) name->clear();
      return false;
    }
    room_ -= bytes;
    elements_.merge(fresh);
    return true;
  }

  std::string html() const {
    std::string all;
    for (const auto& [id, element] : elements_) all += element;
    return all;
  }

 private:
  std::filesystem::path folder_;
  std::size_t room_;
  std::map<std::string, std::string> elements_;
};

/// Every case's picture sets, in the order in which they get room: each failure's worst light and previews,
/// then the other cases' likewise, and only then the remaining lights.
std::vector<std::vector<std::string*>> sets_by_need(std::vector<RunResult>& runs) {
  std::multimap<std::tuple<bool, bool, std::size_t>, std::vector<std::string*>> ranked;
  for (RunResult& run : runs) {
    for (CaseResult& result : run.results) {
      std::size_t rank = 0;
      for (std::vector<std::string*>& set : picture_sets(result)) {
        ranked.emplace(std::tuple(rank >= 2, !is_failure(result), rank), std::move(set));
        ++rank;
      }
    }
  }
  std::vector<std::vector<std::string*>> sets;
  sets.reserve(ranked.size());
  for (auto& [rank, set] : ranked) sets.push_back(std::move(set));
  return sets;
}

}  // namespace

std::string report_page(std::vector<RunResult> runs, const std::filesystem::path& folder,
                        std::size_t most_bytes) {
  std::map<std::string_view, std::string> values{
      {"tally", xml_text(tally_text(runs))},
      {"style", fmt::format("<style>\n{}</style>", joined_files(".css"))},
      {"script", fmt::format("<script type=\"module\">\n{}start();\n</script>", joined_files(".js"))},
      {"runs", script_json(runs)},
      {"pictures", ""},
      {"remarks", ""}};
  const auto add_remark = [&](std::string_view text) {
    values["remarks"] += fmt::format("<li>{}</li>", xml_text(text));
  };
  std::ranges::for_each(remarks(runs), add_remark);

  constexpr std::size_t last_remark_bytes = 200;
  Gallery gallery(folder, most_bytes - std::min(most_bytes, filled_page(values).size() + last_remark_bytes));
  int left_out = 0;
  for (const std::vector<std::string*>& set : sets_by_need(runs)) left_out += gallery.add(set) ? 0 : 1;
  if (left_out > 0) {
    add_remark(fmt::format(
        "To keep this page small, {} sets of pictures are left out; results.json names their files.",
        left_out));
  }
  values["runs"] = script_json(runs);
  values["pictures"] = gallery.html();
  return filled_page(values);
}

}  // namespace omnishadow
