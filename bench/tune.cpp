#include "bench/tune.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <tuple>

#include "base/error.hpp"

// Error is exact and cheap to measure; time is noisy and dear. So each stage settles what it can by error
// alone (bias costs no time), and races only what is left. The last race is between the answer and the
// reference alone, on fresh samples, so that luck in an earlier one counts for nothing.

namespace omnishadow::bench {
namespace {

/// Of the scene's own map size, the nearest first: time may run out before the last.
constexpr std::array size_factors{1.0, 0.5, 2.0, 0.75, 1.5, 0.25, 3.0, 0.375, 4.0, 0.125};
constexpr int size_step = 16;
constexpr double negligible_error = 1e-6;

/// A key to search, and its values in order. `auto` is tried first, as it is where every start stands.
struct Axis {
  const char* key;
  std::vector<const char*> values;
};

const std::vector<Axis> bias_axes{{"normal", {"0", "0.15", "0.3", "0.5", "0.75", "1", "1.5"}},
                                  {"slope", {"0", "0.5", "0.75", "1", "1.5", "2"}},
                                  {"offset", {"0", "1", "2", "4"}},
                                  {"bias", {"0"}}};

/// `with_key` moves a key that is there already, where it would add one that is not.
bool sets_key(std::string_view text, std::string_view key) {
  const std::string with = with_key(text, key, "");
  return std::ranges::count(with, '=') == std::ranges::count(text, '=');
}

struct Candidate : TunePoint {
  std::string start;  ///< As the user typed it.
};

/// Error falls about as the map's side grows, so a design that is twice as fast may be twice as wrong.
double trade_of(const TunePoint& point) { return point.ratio.middle * (point.error + negligible_error); }

/// The points that no other matches in both error and time, fastest first.
template <class Point>
std::vector<Point> undominated(std::vector<Point> points) {
  std::ranges::sort(points, {},
                    [](const Point& point) { return std::pair(point.ratio.middle, point.error); });
  std::vector<Point> frontier;
  for (Point& point : points) {
    if (frontier.empty() || point.error < frontier.back().error) frontier.push_back(std::move(point));
  }
  return frontier;
}

class Search {
 public:
  Search(const TuneRequest& request, const Probe& probe)
      : request_(request), probe_(probe), start_(probe.now()) {}

  Tuning run() {
    std::vector<Candidate> field = starts();
    reference_ = reference(field.front());

    race(field, 0.12);
    keep_best(field, 2);
    field = formats_of(field, 0.16);
    race(field, 0.24);
    keep_best(field, 2);
    for (Candidate& candidate : field) tune_bias(candidate, 0.34);

    field = sizes_of(field, 0.46);
    race(field, 0.62);
    field = undominated(std::move(field));
    add_sizes_near_goal(field, 0.66);
    put_first(field, choose(field));
    for (Candidate& candidate : field) tune_bias(candidate, 0.72);
    race(field, 0.86);
    if (request_.starts.size() > 1) add_if_new(field, reference_);

    put_first(field, choose(field));
    race(std::span(field).first(1), 0.98);
    const Candidate best = meets_goal(field.front()) ? field.front() : choose(field);
    return {reference_,     undominated<TunePoint>({field.begin(), field.end()}),
            best,           meets_goal(best),
            errors_.size(), reference_ms_};
  }

 private:
  /// The seconds until this share of the whole time is gone.
  double left_until(double share) const { return start_ + share * request_.seconds - probe_.now(); }

  std::string identity(const Spec& spec) const {
    return canonical(spec, request_.default_size) + spec.shaders.string();
  }

  std::optional<Candidate> measured(const Spec& spec, const std::string& start) {
    const auto [known, fresh] = errors_.try_emplace(identity(spec));
    if (fresh) known->second = probe_.error(spec);
    if (!known->second) return std::nullopt;
    return Candidate{{.spec = spec, .error = *known->second}, start};
  }

  Spec with(const Spec& spec, std::string_view key, std::string_view value) const {
    if (value_of(spec, key) == value) return spec;
    return parse_spec(with_key(spec.text, key, value), request_.default_size);
  }

  /// None if the user set this key, or if the value makes no sense with the other keys or cannot run.
  std::optional<Candidate> varied(const Candidate& from, std::string_view key, std::string_view value) {
    if (value_of(from.spec, key) == value) return from;
    if (sets_key(from.start, key)) return std::nullopt;
    std::optional<Spec> spec;
    try {
      spec = with(from.spec, key, value);
    } catch (const InputError&) {
      return std::nullopt;
    }
    auto candidate = measured(*spec, from.start);
    if (candidate) candidate->ratio = from.ratio;
    return candidate;
  }

  void add_if_new(std::vector<Candidate>& field, std::optional<Candidate> candidate) const {
    const auto same = [&](const Candidate& other) {
      return identity(other.spec) == identity(candidate->spec);
    };
    if (candidate && std::ranges::none_of(field, same)) field.push_back(std::move(*candidate));
  }

  std::vector<Candidate> starts() {
    std::vector<Candidate> field;
    for (const std::string& start : request_.starts) {
      Spec spec = parse_spec(start, request_.default_size);
      if (spec.storage == Storage::none) throw InputError("none casts no shadows, so it has nothing to tune");
      if (!request_.filter.empty() || !sets_key(start, "filter")) {
        spec = with(spec, "filter", request_.filter.empty() ? "bilinear" : request_.filter);
      }
      add_if_new(field, measured(spec, start));
    }
    if (field.empty()) throw Unsupported("none of the techniques can run on this context");
    return field;
  }

  Candidate reference(const Candidate& first) {
    for (const char* preset : {"cube", "cube-passes"}) {
      const Spec spec = with(parse_spec(preset, request_.default_size), "filter", first.spec.filter);
      if (auto candidate = measured(spec, preset)) return *candidate;
    }
    return first;
  }

  void race(std::span<Candidate> field, double until) {
    std::vector<Spec> specs{reference_.spec};
    for (const Candidate& candidate : field) specs.push_back(candidate.spec);
    const TuneTimes times = probe_.times(specs, left_until(until));
    reference_ms_ = times.first_ms;
    reference_.ratio = times.ratios.front();
    for (std::size_t i = 0; i < field.size(); ++i) {
      field[i].ratio = times.ratios[identity(field[i].spec) == identity(reference_.spec) ? 0 : i + 1];
    }
  }

  /// Keeps the best trades, and the most exact, which may be the only one that gains from a larger map.
  static void keep_best(std::vector<Candidate>& field, std::size_t count) {
    std::ranges::sort(field, {}, trade_of);
    const auto kept = field.begin() + static_cast<std::ptrdiff_t>(std::min(count, field.size()));
    const double least_kept = std::ranges::min_element(field.begin(), kept, {}, &Candidate::error)->error;
    const auto exact =
        std::find_if(kept, field.end(), [&](const Candidate& one) { return one.error < 0.9 * least_kept; });
    const bool keep_exact = exact != field.end();
    if (keep_exact) std::iter_swap(kept, exact);
    field.erase(kept + (keep_exact ? 1 : 0), field.end());
  }

  std::vector<Candidate> formats_of(const std::vector<Candidate>& designs, double until) {
    std::vector<Candidate> field = designs;
    for (const std::string& format : std::ranges::find(keys(), "depth", &Key::name)->words) {
      for (const Candidate& design : designs) {
        if (left_until(until) > 0) add_if_new(field, varied(design, "depth", format));
      }
    }
    return field;
  }

  /// One key at a time. A key joins the spec only for a gain worth typing it for.
  void tune_bias(Candidate& candidate, double until) {
    for (const Axis& axis : bias_axes) {
      Candidate best = candidate;
      double last = 1;
      for (const char* value : axis.values) {
        if (left_until(until) < 0) break;
        const auto tried = varied(candidate, axis.key, value);
        if (!tried) continue;
        if (tried->error > last) break;  // Acne falls and leaks grow with bias, so there is one valley.
        last = tried->error;
        if (tried->error < best.error) best = *tried;
      }
      if (best.error < 0.995 * candidate.error) candidate = best;
    }
  }

  std::optional<Candidate> resized(const Candidate& from, double size) {
    return varied(from, "size", std::to_string(std::max(1L, std::lround(size / size_step)) * size_step));
  }

  std::vector<Candidate> sizes_of(const std::vector<Candidate>& designs, double until) {
    std::vector<Candidate> field = designs;
    for (const double factor : size_factors) {
      for (const Candidate& design : designs) {
        if (left_until(until) > 0) add_if_new(field, resized(design, factor * design.spec.size));
      }
    }
    return field;
  }

  /// A limit falls between two steps of the ladder of sizes, and the best answer with it.
  void add_sizes_near_goal(std::vector<Candidate>& field, double until) {
    if (!request_.max_error && !request_.max_ms) return;
    const Candidate chosen = choose(field);
    for (const double factor :
         request_.max_error ? std::array{0.92, 0.84, 0.76} : std::array{1.1, 1.2, 1.3}) {
      if (left_until(until) < 0) return;
      auto candidate = resized(chosen, factor * chosen.spec.size);
      add_if_new(field, std::move(candidate));
    }
  }

  static void put_first(std::vector<Candidate>& field, const Candidate& first) {
    std::stable_partition(field.begin(), field.end(),
                          [&](const Candidate& one) { return one.spec.text == first.spec.text; });
  }

  double ms_of(const Candidate& one) const { return one.ratio.middle * reference_ms_; }

  bool as_exact(const Candidate& one) const { return one.error < reference_.error || one.error == 0; }

  bool meets_goal(const Candidate& one) const {
    if (request_.max_error) return one.error <= *request_.max_error;
    if (request_.max_ms) return ms_of(one) <= *request_.max_ms;
    return as_exact(one) && verdict_of(one.ratio) == "faster";
  }

  /// The best of those that meet the goal, else the nearest to it.
  Candidate choose(const std::vector<Candidate>& field) const {
    return std::ranges::min(field, {}, [&](const Candidate& one) {
      const double ratio = one.ratio.middle;
      if (request_.max_error)
        return meets_goal(one) ? std::tuple(0, ratio, one.error) : std::tuple(1, one.error, ratio);
      if (request_.max_ms)
        return meets_goal(one) ? std::tuple(0, one.error, ratio) : std::tuple(1, ratio, one.error);
      // The lesser of its two gains decides, so that both are clear.
      const double error = (one.error + negligible_error) / (reference_.error + negligible_error);
      return std::tuple(as_exact(one) ? 0 : 1, std::max(error, ratio), std::min(error, ratio));
    });
  }

  const TuneRequest& request_;
  const Probe& probe_;
  double start_;
  Candidate reference_;
  double reference_ms_ = 0;
  std::map<std::string, std::optional<double>> errors_;
};

}  // namespace

Tuning tune(const TuneRequest& request, const Probe& probe) { return Search(request, probe).run(); }

}  // namespace omnishadow::bench
