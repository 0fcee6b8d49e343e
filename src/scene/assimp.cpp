#include <cmath>
#include <map>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <assimp/Importer.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "scene/model.hpp"
#include "scene/transform.hpp"

namespace omnishadow {
namespace {

// Assimp takes a byte order mark for part of the first line, and an OBJ file then silently loses a vertex.
class FilesWithoutBom : public Assimp::DefaultIOSystem {
 public:
  Assimp::IOStream* Open(const char* file, const char* mode) override {
    std::unique_ptr<Assimp::IOStream> stream(DefaultIOSystem::Open(file, mode));
    if (!stream) return nullptr;
    std::string start(3, '\0');
    if (stream->Read(start.data(), start.size(), 1) != 1 || start != "\xEF\xBB\xBF") {
      stream->Seek(0, aiOrigin_SET);
      return stream.release();
    }
    auto* rest = new std::uint8_t[stream->FileSize()];
    return new Assimp::MemoryIOStream(rest, stream->Read(rest, 1, stream->FileSize()), /*own=*/true);
  }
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
      Piece piece{.mesh = mesh_numbers[node->mMeshes[i]],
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
  importer.SetIOHandler(new FilesWithoutBom);
  if (!importer.IsExtensionSupported(extension_of(file))) {
    throw InputError("not a known kind of model: use .gltf, .glb, .obj, .ply, .stl or .fbx");
  }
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
