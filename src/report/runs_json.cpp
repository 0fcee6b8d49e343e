#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "report/writers.hpp"
#include "result/json.hpp"

namespace omnishadow {

std::string runs_json(const std::vector<RunResult>& runs) {
  using Json = nlohmann::ordered_json;
  if (runs.size() == 1) return result_json(runs.front());
  Json root{{"format", result_format}, {"runs", Json::array()}, {"results", Json::array()}};
  for (const RunResult& run : runs) {
    Json json = Json::parse(result_json(run));
    for (Json& result : json["results"]) {
      result["run"] = root["runs"].size();
      root["results"].push_back(std::move(result));
    }
    json.erase("format");
    json.erase("results");
    root["runs"].push_back(std::move(json));
  }
  return root.dump(1) + '\n';
}

std::vector<RunResult> parse_runs(std::string_view json, std::string_view source) {
  using Json = nlohmann::ordered_json;
  const RunResult whole = parse_result(json, source);
  Json root = Json::parse(json);
  if (!root.contains("runs")) return {whole};
  std::vector<RunResult> runs;
  try {
    for (Json& run : root["runs"]) {
      run["format"] = result_format;
      run["results"] = Json::array();
      runs.push_back(parse_result(run.dump(), source));
    }
    for (std::size_t i = 0; i < whole.results.size(); ++i) {
      runs.at(root["results"][i].at("run").get<std::size_t>()).results.push_back(whole.results[i]);
    }
  } catch (const InputError&) {
    throw;
  } catch (const std::exception&) {
    throw InputError(
        fmt::format("{}: in a merged result, each case's `run` must be an index into `runs`", source));
  }
  return runs;
}

}  // namespace omnishadow
