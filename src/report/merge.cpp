#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "report/picture_files.hpp"
#include "report/report.hpp"
#include "report/writers.hpp"
#include "result/json.hpp"

namespace omnishadow {
namespace {

/// Copies the run's pictures under names that cannot clash with another run's, and notes those not found.
void adopt_pictures(RunResult& run, const std::filesystem::path& file, const std::filesystem::path& out) {
  int missing = 0;
  for (CaseResult& result : run.results) {
    for (const std::vector<std::string*>& set : picture_sets(result)) {
      for (std::string* name : set) {
        if (name->empty()) continue;
        const std::optional<PictureFile> picture = read_picture(file.parent_path(), *name);
        *name =
            picture ? fmt::format("{}/{}.{}", shared_pictures, hash_of(picture->bytes), picture->format) : "";
        std::error_code ignored;
        if (!picture) {
          ++missing;
        } else if (!std::filesystem::exists(out / *name, ignored)) {
          write_file(out / *name, picture->bytes);
        }
      }
    }
  }
  if (missing > 0) {
    run.notes.push_back(fmt::format(
        "{}: {} of its pictures were not found; keep its whole folder to see them", file.string(), missing));
  }
}

bool same_driver(const RunResult& a, const RunResult& b) {
  if (!a.context || !b.context) return !a.context && !b.context;
  const auto key = [](const ContextInfo& c) { return std::tie(c.renderer, c.version, c.api, c.platform); };
  return key(*a.context) == key(*b.context);
}

bool same_item(const CaseResult& a, const CaseResult& b) {
  return a.scene == b.scene && a.technique == b.technique;
}
bool same_item(const Comparison& a, const Comparison& b) {
  return std::tie(a.scene, a.phase, a.baseline, a.technique) ==
         std::tie(b.scene, b.phase, b.baseline, b.technique);
}
bool same_item(const SweepPoint& a, const SweepPoint& b) {
  return std::tie(a.scene, a.technique, a.key, a.value) == std::tie(b.scene, b.technique, b.key, b.value);
}
bool same_item(const std::string& a, const std::string& b) { return a == b; }

/// Whether both hold a case, with different results: then they are two runs, not shards of one.
bool disagree(const RunResult& a, const RunResult& b) {
  return std::ranges::any_of(a.results, [&](const CaseResult& ours) {
    return std::ranges::any_of(b.results, [&](const CaseResult& theirs) {
      return same_item(ours, theirs) &&
             result_json({.results = {ours}}) != result_json({.results = {theirs}});
    });
  });
}

template <class Item>
void add_missing(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::none_of(items, [&](const Item& old) { return same_item(old, item); }))
      items.push_back(item);
  }
}

}  // namespace

std::vector<RunResult> merge_results(const std::vector<std::filesystem::path>& files,
                                     const std::filesystem::path& out) {
  // Every file is read before anything is written.
  std::vector<std::vector<RunResult>> contents;
  contents.reserve(files.size());
  for (const std::filesystem::path& file : files)
    contents.push_back(parse_runs(read_file(file), file.string()));

  std::vector<RunResult> runs;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (RunResult& part : contents[i]) {
      adopt_pictures(part, files[i], out);
      const auto run = std::ranges::find_if(
          runs, [&](const RunResult& other) { return same_driver(other, part) && !disagree(other, part); });
      if (run == runs.end()) {
        runs.push_back(std::move(part));
        continue;
      }
      if (run->command != part.command) run->command = "report";
      add_missing(run->results, part.results);
      add_missing(run->comparisons, part.comparisons);
      add_missing(run->sweeps, part.sweeps);
      add_missing(run->notes, part.notes);
    }
  }
  return runs;
}

}  // namespace omnishadow
