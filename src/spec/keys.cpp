// The table of keys and presets: the one source for parsing, listing and error messages.

#include "spec/keys.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"

namespace omnishadow {
namespace {

[[noreturn]] void refuse_value(const Key& key, std::string_view value) {
  throw InputError(unknown_word(key.name, value, key.words) +
                   (key.other.empty() ? "" : fmt::format(" (it also takes {})", key.other)));
}

template <class Number>
Number parse_number(const Key& key, std::string_view value, Number least, Number most) {
  const std::string_view digits = value.substr(value.starts_with('+') ? 1 : 0);
  Number number{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc::invalid_argument && !key.words.empty()) refuse_value(key, value);
  if (error != std::errc{} || end != digits.end() || !(number >= least && number <= most)) {
    throw InputError(fmt::format("{} must be a {}number from {} to {}, got \"{}\"", key.name,
                                 std::is_integral_v<Number> ? "whole " : "", least, most, value));
  }
  return number + Number{};  // Turns -0 into 0.
}

/// A key whose words are the values of `member`'s type, in order.
template <class Choice>
KeyRow choice(const Key& key, Choice Spec::* member) {
  return {key,
          [=](Spec& spec, std::string_view value) {
            const auto word = std::ranges::find(key.words, value);
            if (word == key.words.end()) refuse_value(key, value);
            spec.*member = static_cast<Choice>(word - key.words.begin());
          },
          [=](const Spec& spec) {
            const auto index = static_cast<std::size_t>(spec.*member);
            return index < key.words.size() ? key.words[index] : "none";
          }};
}

template <class Number>
KeyRow number(const Key& key, Number Spec::* member, Number least, Number most) {
  return {key,
          [=](Spec& spec, std::string_view value) { spec.*member = parse_number(key, value, least, most); },
          [=](const Spec& spec) { return fmt::format("{}", spec.*member); }};
}

template <class Number>
KeyRow number_or_auto(const Key& key, std::optional<Number> Spec::* member, Number least, Number most) {
  return {key,
          [=](Spec& spec, std::string_view value) {
            (spec.*member).reset();
            if (value != "auto") spec.*member = parse_number(key, value, least, most);
          },
          [=](const Spec& spec) { return spec.*member ? fmt::format("{}", *(spec.*member)) : "auto"; }};
}

KeyRow filter_row(const Key& key) {
  return {key,
          [=](Spec& spec, std::string_view value) {
            if (!is_filter_file(value) && !std::ranges::contains(key.words, value)) refuse_value(key, value);
            spec.filter = std::filesystem::path(value).lexically_normal();
          },
          [](const Spec& spec) { return spec.filter; }};
}

KeyRow shaders_row(const Key& key) {
  return {key, [](Spec& spec, std::string_view value) { spec.shaders = value; },
          [](const Spec& spec) { return spec.shaders.string(); }};
}

}  // namespace

const std::vector<KeyRow>& key_rows() {
  static const std::vector<KeyRow> rows{
      choice({"storage",
              {"atlas", "cube", "paraboloid"},
              "",
              "Tiles of a 2D texture, a cube map, or two hemispheres"},
             &Spec::storage),
      number({"size", {}, "texels", "The side of one face"}, &Spec::size, limits::least_map_size,
             limits::map_size),
      choice({"depth",
              {"rgba8", "r32f", "d16", "d24", "d32f", "log16", "auto"},
              "",
              "Distance in a colour target, or the depth buffer itself; auto is log16 where the CPU draws, "
              "else d16 in frames where that is enough, else d24"},
             &Spec::depth),
      choice({"submit", {"passes", "geometry", "instanced"}, "", "How triangles reach the faces"},
             &Spec::submit),
      choice({"lookup",
              {"math", "indirection"},
              "",
              "Atlas only: the face is computed, or read from a small cube map"},
             &Spec::lookup),
      number_or_auto({"gutter", {"auto"}, "texels", "Atlas only: the border round each tile"}, &Spec::gutter,
                     0, 64),
      filter_row({"filter", {"hard", "bilinear", "pcf3", "disc5"}, "the path of a .glsl file", "The filter"}),
      choice({"taps", {"all", "merged"}, "", "pcf3 only: nine taps, or the same weights from four"},
             &Spec::taps),
      number_or_auto({"bias", {"auto"}, "world units", "Constant bias in the lookup"}, &Spec::bias, -1e12F,
                     1e12F),
      number_or_auto({"offset", {"auto"}, "depth units", "Native depth only: the rasteriser's constant bias"},
                     &Spec::offset, -1e7F, 1e7F),
      number_or_auto({"slope", {"auto"}, "texels", "Slope-scaled bias"}, &Spec::slope, -1e3F, 1e3F),
      number_or_auto({"normal", {"auto"}, "texels", "Offset along the receiver's normal"}, &Spec::normal,
                     -64.F, 64.F),
      choice(
          {"plane",
           {"off", "on"},
           "",
           "Whether each tap is biased by the slant of the receiver's plane, in place of most of slope and "
           "normal"},
          &Spec::plane),
      number_or_auto({"near", {"auto"}, "world units", "The faces' near plane"}, &Spec::near, 1e-12F, 1e12F),
      choice({"fit",
              {"none", "crop", "size"},
              "",
              "Atlas only: crop each face to its visible receivers, or size it to them too"},
             &Spec::fit),
      choice({"cull",
              {"none", "faces", "clusters", "triangles"},
              "",
              "What is tested before it is sent to a face: nothing, objects, their clusters too, or each "
              "triangle too"},
             &Spec::cull),
      choice({"facing",
              {"both", "front"},
              "",
              "Whether to draw the back faces that front faces are sure to hide"},
             &Spec::facing),
      choice({"receivers",
              {"all", "visible", "shadowed"},
              "",
              "Atlas only: cull the casters that shadow nothing in view, or also skip the lookup where none "
              "is left"},
             &Spec::receivers),
      choice({"occlusion",
              {"off", "on"},
              "",
              "Whether to cull the casters that large triangles hide from the light"},
             &Spec::occlusion),
      number({"simplify", {}, "texels", "The error allowed in simplified casters; 0 draws the originals"},
             &Spec::simplify, 0.F, 16.F),
      choice(
          {"raster",
           {"gl", "cpu", "auto"},
           "",
           "What draws the opaque casters of a 16-bit atlas: GL, or the CPU, which uploads the map; auto is "
           "the CPU beside a software renderer"},
          &Spec::raster),
      choice({"probe",
              {"off", "on"},
              "",
              "Where the CPU draws, with receivers=shadowed and one tap: whether to skip the lookup in cells "
              "that the map shows to be all lit or all dark"},
             &Spec::probe),
      choice({"shading", {"deferred", "forward"}, "", "Where the lookup runs"}, &Spec::shading),
      shaders_row({"shaders", {}, "a folder", "An edited copy of shaders/, for this technique alone"}),
  };
  return rows;
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> rows{
      {"atlas", "storage=atlas,depth=rgba8,submit=passes,filter=hard",
       "The virtual shadow depth cube texture (VSDCT), on plain OpenGL ES 3.0"},
      {"cube", "storage=cube,depth=d32f,submit=geometry,filter=bilinear",
       "One pass through a geometry shader, with hardware bias and PCF"},
      {"cube-linear", "storage=cube,depth=r32f,submit=passes,filter=bilinear",
       "Distance in a colour cube, filtered by hand"},
      {"cube-passes", "storage=cube,depth=d24,submit=passes,filter=bilinear",
       "Six depth passes: what most engines ship"},
      {"cube-instanced", "storage=cube,depth=d32f,submit=instanced,filter=bilinear",
       "One pass, the face taken from the instance number"},
      {"atlas-depth", "storage=atlas,depth=d24,submit=passes,filter=bilinear",
       "The atlas as engines use it today"},
      {"paraboloid", "storage=paraboloid,depth=d24,submit=passes,filter=bilinear",
       "Two hemispheres; wrong on large triangles"},
      {"fast",
       "storage=atlas,depth=auto,submit=passes,filter=bilinear,taps=merged,plane=on,fit=size,cull=triangles,"
       "facing=front,receivers=shadowed,occlusion=on,simplify=0.75,raster=auto,probe=on",
       "Ours: the least time at cube-passes' filter and error"},
      {"none", "", "No shadows: the timing floor"},
  };
  return rows;
}

const std::vector<Key>& keys() {
  static const std::vector<Key> all = [] {
    std::vector<Key> list;
    for (const KeyRow& row : key_rows()) list.push_back(row.key);
    return list;
  }();
  return all;
}

const KeyRow& key_row(std::string_view name) {
  std::vector<std::string> names;
  for (const KeyRow& row : key_rows()) {
    if (row.key.name == name) return row;
    names.push_back(row.key.name);
  }
  throw InputError(unknown_word("key", name, names));
}

}  // namespace omnishadow
