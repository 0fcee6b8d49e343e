#include "tests/scene/checks.hpp"

namespace omnishadow {
namespace {

TEST(Models, ObjKeepsPolygonsAndNamesAndSkipsLinesAndPoints) {
  const ScratchFolder folder;
  const Scene scene = load_scene(folder.write("a.obj", R"(v 0 0 0
v 2 0 0
  v 2 1 0
v -0 1 0
v 0 1 0
v 50 50 50
o quad
f 1 2 3 4
 f 1 1 5
l 1 6
p 6
)"));
  EXPECT_EQ(scene.triangles.size(), 3);
  EXPECT_EQ(scene.positions.size(), 4);
  EXPECT_EQ(scene.parts.at(0).name, "quad");
  EXPECT_TRUE(spans(scene, scene.bounds, {0, 0, 0}, {2, 1, 0}));
  EXPECT_TRUE(mentions(all_notes(scene), "no perspective camera: placed one outside"));
  EXPECT_TRUE(mentions(all_notes(scene), "no point light: placed one"));
}

TEST(Models, ObjNumbersNeedNoLeadingZero) {
  const ScratchFolder folder;
  const Scene scene =
      load_scene(folder.write("a.obj", "v .5 0 0\nv 2.5\t.25 -.5\nv 1 1. 0\nv 9 9 9\nf 1 2 3\n"));
  EXPECT_TRUE(spans(scene, scene.bounds, {0.5, 0, -0.5}, {2.5, 1, 0}));
}

TEST(Models, ReadsPlyAndStl) {
  const ScratchFolder folder;
  const auto ply =
      folder.write("a.PLY",
                   "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                   "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 "
                   "0 0\n2 0 0\n0 1 3\n3 0 1 2\n");
  const auto stl = folder.write("a.stl",
                                "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\n"
                                "vertex 0 1 3\nendloop\nendfacet\nendsolid a\n");
  const auto cut = folder.write("cut.ply", replaced(read_file(ply), "face 1", "face 2"));
  EXPECT_TRUE(refuses([&] { load_scene(cut); }, "fewer lines than its header says"));
  for (const auto& file : {ply, stl}) {
    const Scene scene = load_scene(file);
    EXPECT_TRUE(spans(scene, scene.bounds, {0, 0, 0}, {2, 1, 3})) << file;
  }
}

TEST(Models, FbxBringsItsNodesCameraAndLight) {
  const ScratchFolder folder;
  const Scene scene = load_scene(folder.write("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::square", "Mesh" {
    Vertices: *12 { a: 0,0,0, 1,0,0, 1,1,0, 0,1,0 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 2, "Model::wall", "Mesh" {
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",1,2,3
      P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2
    }
  }
  NodeAttribute: 3, "NodeAttribute::", "Camera" {
    Properties70: {
      P: "FieldOfView", "FieldOfView", "", "A",90
      P: "AspectWidth", "double", "Number", "",200
      P: "AspectHeight", "double", "Number", "",100
    }
  }
  Model: 4, "Model::eye", "Camera" {
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",2,3,9
      P: "Lcl Rotation", "Lcl Rotation", "", "A",0,90,0
    }
  }
  NodeAttribute: 5, "NodeAttribute::", "Light" {
    Properties70: {
      P: "LightType", "enum", "", "",0
    }
  }
  Model: 6, "Model::lamp", "Light" {
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",0,5,6
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",4,0
  C: "OO",3,4
  C: "OO",6,0
  C: "OO",5,6
}
)"));
  EXPECT_EQ(scene.parts.at(0).name, "wall");
  EXPECT_TRUE(spans(scene, scene.bounds, {1, 2, 3}, {3, 4, 3}));
  EXPECT_TRUE(is_near(scene.origin + glm::dvec3(scene.lights.at(0).position), {0, 5, 6}));
  EXPECT_TRUE(is_near(scene.origin + glm::dvec3(scene.camera.position), {2, 3, 9}));
  EXPECT_TRUE(is_near(scene.camera.world_from_view[2], {0, 0, 1}));  // An FBX camera looks along its +X.
  EXPECT_NEAR(scene.camera.fov, 53.13, 0.001);
}

TEST(Models, RefusesWhatIsNoModel) {
  const ScratchFolder folder;
  EXPECT_TRUE(
      refuses([&] { load_scene(folder.write("a.txt", "hello")); }, "a.txt: not a known kind of model"));
  EXPECT_TRUE(
      refuses([&] { load_scene(folder.write("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nprop")); },
              "no end_header"));
  EXPECT_TRUE(
      refuses([&] { load_scene(folder.write("a.glb", "version https://git-lfs.github.com/spec/v1\n")); },
              "Git LFS pointer"));
  EXPECT_TRUE(refuses([&] { load_scene(folder.write("a.stl", "")); }, "a.stl: not a valid model"));
  EXPECT_TRUE(refuses([&] { load_scene(folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 7\n")); },
                      "a.obj: not a valid model"));
}

TEST(Models, OtherPeoplesModelsLoadWithTheirCounts) {
  if (!std::filesystem::exists(outside_models())) GTEST_SKIP() << "no " << outside_models();
  struct Expected {
    const char* file;
    std::size_t triangles;
    std::size_t lights = 1;
  };
  for (const Expected& expected :
       std::vector<Expected>{{"hall/hall.toml", 95640},
                             {"cornell_box/cornell_box.toml", 36},
                             {"breakfast_room/breakfast_room.glb", 269538},
                             {"wooden_staircase/wooden_staircase.toml", 262661},
                             {"grey_white_room/grey_white_room.toml", 143163},
                             {"modern_hall/modern_hall.toml", 30911},
                             {"demosthenes/demosthenes.ply", 16719},
                             {"spot/spot.stl", 1654},
                             {"khronos/LightsPunctualLamp/LightsPunctualLamp.gltf", 6000, 5},
                             {"khronos/NegativeScaleTest/NegativeScaleTest.glb", 7724},
                             {"khronos/OrientationTest/OrientationTest.glb", 524},
                             {"khronos/AlphaBlendModeTest/AlphaBlendModeTest.gltf", 61},
                             {"khronos/BoxDraco/Box.gltf", 12},
                             {"khronos/SimpleSparseAccessor/SimpleSparseAccessor.gltf", 12},
                             {"khronos/Cameras/Cameras.gltf", 2},
                             {"khronos/SimpleInstancing/SimpleInstancing.glb", 1500},
                             {"khronos/MeshPrimitiveModes/MeshPrimitiveModes.gltf", 16},
                             {"khronos/BoxWithSpaces/Box With Spaces.gltf", 12},
                             {"khronos/UnicodeTest/Unicode❤♻Test.gltf", 2}}) {
    const Scene scene = load_scene(outside_models() / expected.file);
    EXPECT_EQ(scene.triangles.size(), expected.triangles) << expected.file;
    EXPECT_EQ(scene.lights.size(), expected.lights) << expected.file;
  }
  EXPECT_NEAR(volume_of(load_scene(outside_models() / "khronos/BoxDraco/Box.gltf")), 1, 0.01);
  EXPECT_TRUE(mentions(all_notes(load_scene(outside_models() / "cornell_box/CornellBox-Original.obj")),
                       "placed one inside"));
}

}  // namespace
}  // namespace omnishadow
