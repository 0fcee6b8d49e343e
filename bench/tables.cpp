#include "bench/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/table.hpp"
#include "report/text.hpp"
#include "result/json.hpp"

namespace omnishadow::bench {
namespace {

/// A shadow cost is a difference, and noise can take it under 0.
std::string cost_text(double ms) { return (ms < 0 ? "-" : "") + milliseconds_text(std::abs(ms)); }

std::string ratio_text(const Interval& ratio) {
  if (ratio.high > 100 * ratio.low) return fmt::format("{:.3f} (too few rounds)", ratio.middle);
  return fmt::format("{:.3f} ({:.3f}..{:.3f})", ratio.middle, ratio.low, ratio.high);
}

std::string megabytes_text(std::uint64_t bytes) {
  return fmt::format("{:.1f}", static_cast<double>(bytes) / 1e6);
}

Cell verdict_cell(std::string_view verdict) {
  Tone tone = Tone::plain;
  if (verdict == "faster" || verdict == "improved") tone = Tone::good;
  if (verdict == "slower" || verdict == "regressed" || verdict == "missing") tone = Tone::bad;
  if (verdict == "inconclusive") tone = Tone::faint;
  return {std::string(verdict), tone};
}

Cell error_cell(const CaseResult& result) {
  return {result.scores ? percent_text(result.scores->error) : "",
          result.status == Status::fail ? Tone::bad : Tone::plain};
}

std::string lines_of(const std::vector<std::string>& lines, Tone tone, bool color) {
  std::string text;
  for (const std::string& line : lines) text += tinted(printable_lines(line), tone, color) + '\n';
  return text;
}

std::string machine_text(const BenchResult& result) {
  std::set<std::string> clocks;
  for (const Series& series : result.series) {
    clocks.insert(series.clock == "wall" ? "wall time around a finish" : "timer queries");
  }
  const Machine& machine = result.machine;
  return fmt::format("{}, {} threads{}{}{}{}", machine.cpu, machine.threads,
                     machine.renderer_threads.empty() ? "" : ", LP_NUM_THREADS=", machine.renderer_threads,
                     clocks.empty() ? "" : "; clock: ", fmt::join(clocks, " and "));
}

/// The cases of one scene, with what was found of them.
struct SceneView {
  const BenchResult& all;
  std::span<const CaseResult> cases;

  const Comparison* comparison(const CaseResult& result, std::string_view phase) const {
    const auto found = std::ranges::find_if(all.run.comparisons, [&](const Comparison& one) {
      return one.scene == result.scene && one.technique == result.technique &&
             (phase.empty() || one.phase == phase);
    });
    return found == all.run.comparisons.end() ? nullptr : &*found;
  }

  const Series* series(const CaseResult& result, std::size_t skip) const {
    for (const Series& one : all.series) {
      if (one.scene == result.scene && one.technique == result.technique && skip-- == 0) return &one;
    }
    return nullptr;
  }

  /// What holds for a technique in every phase.
  Table techniques() const {
    Table table{.columns = {{"technique"},
                            {"error", Align::right},
                            {"shadow cost ms", Align::right},
                            {"99%"},
                            {"prepare ms", Align::right},
                            {"maps MB", Align::right},
                            {"differs from its baseline in"}}};
    for (const CaseResult& result : cases) {
      const auto cost = std::ranges::find(result.times, shadow_cost, &PhaseTime::phase);
      const bool has_cost = cost != result.times.end();
      const Series* first = series(result, 0);
      const bool has_range =
          has_cost &&
          (first == nullptr || series(result, cost - result.times.begin() - 1)->samples.time.size() > 1);
      Cell remark{result.status == Status::unbudgeted ? "" : std::string(name_of(result.status)),
                  Tone::warning};
      if (const Comparison* against = comparison(result, {})) {
        remark = {against->differs.empty() ? "nothing" : fmt::to_string(fmt::join(against->differs, " "))};
      }
      table.rows.push_back(
          {{result.technique},
           error_cell(result),
           {has_cost ? cost_text(cost->median) : ""},
           {has_range ? cost_text(cost->low) + ".." + cost_text(cost->high) : "", Tone::faint},
           {first != nullptr ? milliseconds_text(first->prepare_ms) : ""},
           {first != nullptr ? megabytes_text(first->counters.storage_bytes) : ""},
           remark});
    }
    return table;
  }

  Table phases() const {
    Table table{.columns = {{"phase"},
                            {"technique"},
                            {"ms", Align::right},
                            {"CPU ms", Align::right},
                            {"error", Align::right},
                            {"ratio (99%)"},
                            {"verdict"},
                            {"rounds", Align::right},
                            {"passes", Align::right},
                            {"draws", Align::right},
                            {"triangles", Align::right},
                            {"MB written", Align::right},
                            {"taps", Align::right}}};
    for (const std::string_view phase : phase_names) {
      std::string title(phase);
      for (const CaseResult& result : cases) {
        const auto time = std::ranges::find(result.times, phase, &PhaseTime::phase);
        if (time == result.times.end()) continue;
        const Comparison* against = comparison(result, phase);
        const Series* rounds = series(result, time - result.times.begin());
        const Cell no_verdict = result.status == Status::fail ? Cell{"void", Tone::bad} : Cell{};
        table.rows.push_back(
            {{std::exchange(title, {})},
             {result.technique},
             {milliseconds_text(time->median), Tone::strong},
             {milliseconds_text(time->cpu)},
             error_cell(result),
             {against != nullptr ? ratio_text({against->ratio, against->low, against->high}) : ""},
             against != nullptr ? verdict_cell(against->verdict) : no_verdict,
             {rounds != nullptr ? count_text(rounds->samples.time.size()) : ""},
             {count_text(time->counters.passes)},
             {count_text(time->counters.draws)},
             {count_text(time->counters.triangles)},
             {megabytes_text(time->counters.attachment_bytes)},
             {count_text(time->counters.taps)}});
      }
    }
    return table;
  }

  std::string text(bool color) const {
    const CaseResult& first = cases.front();
    std::string text = '\n' + tinted(printable(first.scene), Tone::strong, color);
    if (const Series* any = series(first, 0)) {
      text += fmt::format(": {} triangles, {}", count_text(first.triangles), any->setting);
    }
    text += '\n' + terminal_table(techniques(), color);
    if (const Table table = phases(); !table.rows.empty()) text += '\n' + terminal_table(table, color);
    return text;
  }
};

}  // namespace

std::string bench_text(const BenchResult& result, bool color) {
  std::string text;
  if (const auto& context = result.run.context) {
    text = lines_of({fmt::format("{}, {} ({})", context->renderer, context->version, context->platform),
                     machine_text(result)},
                    Tone::plain, color);
  }
  const std::vector<CaseResult>& cases = result.run.results;
  for (auto first = cases.begin(); first != cases.end();) {
    const auto end =
        std::find_if(first, cases.end(), [&](const CaseResult& one) { return one.scene != first->scene; });
    text += SceneView{result, {first, end}}.text(color);
    first = end;
  }

  text += '\n';
  for (const CaseResult& one : cases) {
    for (const std::string& message : one.messages) {
      text +=
          lines_of({fmt::format("{} / {}: {}: {}", one.scene, one.technique, name_of(one.status), message)},
                   one.status == Status::unsupported ? Tone::warning : Tone::bad, color);
    }
  }
  return text + lines_of(result.run.notes, Tone::faint, color);
}

std::string changes_text(const Changes& changes, const CompareOptions& options, bool color) {
  Table table{.columns = {{"case"}, {"time, new/old"}, {"CPU time, new/old"}, {"verdict"}, {""}}};
  for (const Change& change : changes.changes) {
    table.rows.push_back({{change.name},
                          {change.time ? ratio_text(*change.time) : ""},
                          {change.cpu ? ratio_text(*change.cpu) : ""},
                          verdict_cell(change.verdict),
                          {fmt::to_string(fmt::join(change.reasons, "; "))}});
  }
  std::vector<std::string> counts;
  for (const char* verdict : {"regressed", "missing", "improved", "unchanged", "inconclusive", "new"}) {
    const auto count = std::ranges::count(changes.changes, verdict, &Change::verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, verdict));
  }
  if (counts.empty()) return {};

  const bool timed =
      std::ranges::any_of(changes.changes, [](const Change& one) { return one.time.has_value(); });
  std::vector<std::string> notes = changes.notes;
  if (std::ranges::contains(changes.changes, "inconclusive", &Change::verdict)) {
    notes.emplace_back(
        "An inconclusive time could hide a regression; bench again, with a longer --time and as many free "
        "cores as before.");
  }
  return fmt::format("{}\n{}{} ({})\n", terminal_table(table, color), lines_of(notes, Tone::faint, color),
                     fmt::join(counts, ", "),
                     timed
                         ? fmt::format("counters, and times to a threshold of {:g}%", 100 * options.threshold)
                         : "counters only");
}

std::string tuning_text(const Tuning& tuning, const TuneRequest& request, const ContextInfo& context,
                        bool color) {
  const std::string& reference = tuning.reference.spec.text;
  std::vector<TunePoint> points = tuning.frontier;
  for (const TunePoint& point : {tuning.best, tuning.reference}) {
    if (std::ranges::none_of(points,
                             [&](const TunePoint& one) { return one.spec.text == point.spec.text; })) {
      points.push_back(point);
    }
  }
  Table table{.columns = {{"technique"},
                          {"error", Align::right},
                          {"ms", Align::right},
                          {fmt::format("over {} (99%)", reference)},
                          {""}}};
  for (const TunePoint& point : points) {
    const bool chosen = point.spec.text == tuning.best.spec.text;
    const bool is_reference = point.spec.text == reference;
    table.rows.push_back(
        {{point.spec.text, chosen ? Tone::good : Tone::plain},
         {percent_text(point.error)},
         {milliseconds_text(tuning.ms(point))},
         {is_reference ? "" : ratio_text(point.ratio)},
         {chosen ? "chosen" : (is_reference ? "reference" : ""), chosen ? Tone::good : Tone::faint}});
  }

  std::string answer =
      fmt::format(fmt::runtime(tuning.met ? "The best trade that beats {} on both error and time"
                                          : "Nothing surely beat {} on both error and time. The nearest"),
                  reference);
  if (request.max_error) {
    answer = fmt::format(fmt::runtime(tuning.met ? "The fastest with an error of at most {}"
                                                 : "Nothing reached an error of {}. The nearest"),
                         percent_text(*request.max_error));
  } else if (request.max_ms) {
    answer = fmt::format(fmt::runtime(tuning.met ? "The least error within {:g} ms"
                                                 : "Nothing ran within {:g} ms. The nearest"),
                         *request.max_ms);
  }
  return fmt::format(
      "The frontier of {} specs tried on {}; ms is shadow_pass plus sampling.\n\n{}\n{}{}:\n{}\n",
      tuning.tried, printable(context.renderer), terminal_table(table, color),
      context.software ? lines_of({software_caveat}, Tone::faint, color) : "", printable(answer),
      printable(tuning.best.spec.text));
}

}  // namespace omnishadow::bench
