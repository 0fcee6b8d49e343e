#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>

#include "scene/tinygltf/uri.hpp"

namespace omnishadow {

std::string file_name_of_uri(const std::string& uri) { return tinygltf::dlib::urldecode(uri); }

}  // namespace omnishadow
