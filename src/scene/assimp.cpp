#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <assimp/Importer.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "base/files.hpp"
#include "scene/model.hpp"
#include "scene/transform.hpp"

namespace omnishadow {
namespace {

// Assimp skips a line of OBJ that starts with a blank or a byte order mark, or has a number such as .5, and
// so silently loses a vertex.
std::string tidy_obj(std::string_view text) {
  std::string tidy;
  tidy.reserve(text.size());
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  char first = 0;  // Of the line, once it has one.
  for (const char letter : text) {
    if (first == 0 && is_blank(letter)) continue;
    if (letter == '.' && first == 'v' && is_blank(tidy.back())) tidy += '0';
    first = letter == '\n' || letter == '\r' ? '\0' : first == 0 ? letter : first;
    tidy += letter;
  }
  return tidy;
}

// In a PLY file that was cut short, Assimp looks for the header's end for ever, and makes up missing lines.
void require_whole_ply(std::string_view text) {
  const std::size_t end = text.find("end_header");
  if (end == std::string_view::npos) throw InputError("not a valid model: its header has no end_header");
  std::istringstream header{std::string(text.substr(0, end))};
  bool ascii = false;
  std::int64_t elements = 0;
  for (std::string line; std::getline(header, line);) {
    std::string keyword;
    std::string name;
    std::int64_t count = 0;
    std::istringstream(line) >> keyword >> name >> count;
    ascii |= keyword == "format" && name == "ascii";
    elements += keyword == "element" ? count : 0;
  }
  // Each element has a line, and so a line end before it.
  const std::string_view body = text.substr(end, text.find_last_not_of("\r\n") - end);
  if (ascii && std::max(std::ranges::count(body, '\n'), std::ranges::count(body, '\r')) < elements) {
    throw InputError("not a valid model: it has fewer lines than its header says");
  }
}

// Gives Assimp the model from memory, and the files that it refers to from the disk.
class ModelFiles : public Assimp::DefaultIOSystem {
 public:
  explicit ModelFiles(const std::filesystem::path& file) : name_(file.string()), bytes_(read_file(file)) {
    if (bytes_.starts_with("\xEF\xBB\xBF")) bytes_.erase(0, 3);
    if (extension_of(file) == ".obj") bytes_ = tidy_obj(bytes_);
    if (extension_of(file) == ".ply") require_whole_ply(bytes_);
  }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (file != name_) return DefaultIOSystem::Open(file, mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
  }

 private:
  std::string name_;
  std::string bytes_;
};

glm::vec3 from_assimp(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

glm::dmat4 model_from_assimp_node(const aiNode* node) {
  glm::dmat4 model_from_node(1);
  for (; node != nullptr; node = node->mParent) {
    glm::dmat4 step;
    for (int i = 0; i < 16; ++i) step[i / 4][i % 4] = node->mTransformation[i % 4][i / 4];
    model_from_node = step * model_from_node;
  }
  return model_from_node;
}

Mesh mesh_from_assimp(const aiMesh& source) {
  Mesh mesh;
  mesh.positions.reserve(source.mNumVertices);
  for (unsigned i = 0; i < source.mNumVertices; ++i)
    mesh.positions.push_back(from_assimp(source.mVertices[i]));
  mesh.triangles.reserve(source.mNumFaces);
  for (unsigned i = 0; i < source.mNumFaces; ++i) {
    const aiFace& face = source.mFaces[i];
    if (face.mNumIndices == 3)
      mesh.triangles.emplace_back(face.mIndices[0], face.mIndices[1], face.mIndices[2]);
  }
  return mesh;
}

Material material_from_assimp(const aiMaterial& source, Model& model) {
  Material material{.name = source.GetName().C_Str()};
  if (material.name == AI_DEFAULT_MATERIAL_NAME) return {};
  aiColor3D diffuse;
  if (source.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse) == AI_SUCCESS) {
    material.color = glm::clamp(glm::vec3(diffuse.r, diffuse.g, diffuse.b), 0.0F, 1.0F);
  }
  if (source.GetTextureCount(aiTextureType_OPACITY) > 0) {
    model.note(fmt::format("material \"{}\" is drawn opaque: only glTF textures cut holes", material.name));
  }
  return material;
}

void add_assimp_pieces(const aiScene& file, Model& model) {
  std::map<unsigned, std::size_t> mesh_numbers;
  for (unsigned i = 0; i < file.mNumMeshes; ++i) {
    Mesh mesh = mesh_from_assimp(*file.mMeshes[i]);
    if (mesh.triangles.empty()) continue;
    mesh_numbers[i] = model.meshes.size();
    model.meshes.push_back(std::move(mesh));
  }
  for (std::vector<const aiNode*> waiting{file.mRootNode}; !waiting.empty();) {
    const aiNode* node = waiting.back();
    waiting.pop_back();
    for (unsigned i = node->mNumChildren; i-- > 0;) waiting.push_back(node->mChildren[i]);
    for (unsigned i = 0; i < node->mNumMeshes; ++i) {
      if (!mesh_numbers.contains(node->mMeshes[i])) continue;
      const aiMesh& mesh = *file.mMeshes[node->mMeshes[i]];
      ModelPiece piece{.mesh = mesh_numbers[node->mMeshes[i]],
                       .material = material_from_assimp(*file.mMaterials[mesh.mMaterialIndex], model),
                       .name = node->mParent != nullptr ? node->mName.C_Str() : "",
                       .model_from_mesh = {model_from_assimp_node(node)}};
      if (mesh.mName.length > 0) piece.aliases.emplace_back(mesh.mName.C_Str());
      // The root is Assimp's own, and is often named after the file.
      for (const aiNode* above = node->mParent; above != nullptr && above != file.mRootNode;
           above = above->mParent) {
        piece.aliases.emplace_back(above->mName.C_Str());
      }
      model.pieces.push_back(std::move(piece));
    }
  }
}

void add_assimp_lights(const aiScene& file, Model& model) {
  for (unsigned i = 0; i < file.mNumLights; ++i) {
    const aiLight& source = *file.mLights[i];
    if (source.mType != aiLightSource_POINT) {
      const bool sun = source.mType == aiLightSource_DIRECTIONAL;
      model.skip_light(sun                                  ? "directional"
                       : source.mType == aiLightSource_SPOT ? "spot"
                                                            : "area or ambient",
                       source.mName.C_Str());
      continue;
    }
    const glm::vec3 power(source.mColorDiffuse.r, source.mColorDiffuse.g, source.mColorDiffuse.b);
    const float intensity = std::max({power.r, power.g, power.b});
    const glm::dmat4 model_from_light = model_from_assimp_node(file.mRootNode->FindNode(source.mName));
    model.setting.lights.push_back(
        {transform_point(model_from_light, from_assimp(source.mPosition)),
         {.range = 0, .color = intensity > 0 ? power / intensity : power, .intensity = intensity}});
  }
}

void add_assimp_camera(const aiScene& file, Model& model) {
  for (unsigned i = 0; i < file.mNumCameras && !model.setting.camera; ++i) {
    const aiCamera& source = *file.mCameras[i];
    const glm::dmat4 model_from_camera = model_from_assimp_node(file.mRootNode->FindNode(source.mName));
    const glm::dmat3 turn(model_from_camera);
    const auto axes =
        view_axes(turn * glm::dvec3(from_assimp(source.mLookAt)), turn * glm::dvec3(from_assimp(source.mUp)));
    const double aspect = source.mAspect > 0 ? source.mAspect : 16.0 / 9;
    // Rounded, so that the last bits of libm's answer do not reach the golden's hash.
    const double fov =
        std::round(glm::degrees(2 * std::atan(std::tan(source.mHorizontalFOV / 2.0) / aspect)) * 1000) / 1000;
    if (!axes || source.mOrthographicWidth != 0 || !(fov > 0)) continue;
    model.setting.camera = {transform_point(model_from_camera, from_assimp(source.mPosition)),
                            {.world_from_view = *axes, .fov = static_cast<float>(fov)}};
  }
}

}  // namespace

Model read_with_assimp(const std::filesystem::path& file) {
  Assimp::Importer importer;
  if (!importer.IsExtensionSupported(extension_of(file))) {
    throw InputError("not a known kind of model: use .gltf, .glb, .obj, .ply, .stl or .fbx");
  }
  importer.SetIOHandler(new ModelFiles(file));  // The importer owns it.
  const aiScene* parsed =
      importer.ReadFile(file.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  if (parsed == nullptr) throw InputError(fmt::format("not a valid model: {}", importer.GetErrorString()));
  Model model;
  add_assimp_pieces(*parsed, model);
  add_assimp_lights(*parsed, model);
  add_assimp_camera(*parsed, model);
  return model;
}

}  // namespace omnishadow
