"""Panda3D's point-light shadows on an exported scene. Answers each JSON line on stdin: see peers.Engine."""

import ctypes
import json
import struct
import sys
import time
from pathlib import Path
from typing import Any

import panda3d.core as p3d

Json = dict[str, Any]

VERTEX = """
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec2 p3d_MultiTexCoord0;
out vec3 position;
out vec2 uv;
void main() {
  gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
  position = p3d_Vertex.xyz;
  uv = p3d_MultiTexCoord0;
}
"""

FRAGMENT = """
uniform sampler2D p3d_Texture0;
uniform float cutoff, offset;
uniform vec3 albedo, light_position;
uniform vec2 planes;
uniform struct { samplerCubeShadow shadowMap; } p3d_LightSource[1];
in vec3 position;
in vec2 uv;
#if PASS != CAST
out vec4 color;
#endif
void main() {
  vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
  vec3 from_light = position - light_position;
#if CUTOUT
  if (texture(p3d_Texture0, uv).a < cutoff) discard;
#endif
#if PASS == SHADOWED || PASS == MASK
  float shadow = shadow_term(p3d_LightSource[0].shadowMap, from_light, normal, planes, offset);
#else
  float shadow = 1.0;
#endif
#if PASS == MASK
  color = vec4(vec3(shadow), 1.0);
#elif PASS != CAST
  float falloff = max(0.0, 1.0 - dot(from_light, from_light) / (planes.y * planes.y));
  color = vec4(albedo * (0.05 + shadow * falloff * max(0.0, -dot(normal, normalize(from_light)))), 1.0);
#endif
}
"""

PASSES = ["CAST", "UNSHADOWED", "SHADOWED", "MASK"]
CULLED = {
    "both": p3d.CullFaceAttrib.M_cull_none,
    "front": p3d.CullFaceAttrib.M_cull_clockwise,
    "back": p3d.CullFaceAttrib.M_cull_counter_clockwise,
}
WRAPS = {
    10497: p3d.SamplerState.WM_repeat,
    33071: p3d.SamplerState.WM_clamp,
    33648: p3d.SamplerState.WM_mirror,
}
SEEN, CASTERS = p3d.BitMask32.bit(0), p3d.BitMask32.bit(1)
# Panda3D's own `gl-finish` would also wait between the shadow pass and the camera pass.
finish = ctypes.CDLL("libGL.so.1").glFinish


def shader(kind: str, cutout: bool) -> Any:
    defines = {name: index for index, name in enumerate(PASSES)} | {"PASS": kind, "CUTOUT": int(cutout)}
    head = "#version 330\n" + "".join(f"#define {name} {value}\n" for name, value in defines.items())
    lookup = (Path(__file__).parent / "shadow_term.glsl").read_text()
    return p3d.Shader.make(p3d.Shader.SL_GLSL, head + VERTEX, head + lookup + FRAGMENT)


class Export:
    """The GLB that `omnishadow export scene` writes: packed buffers, and a node for each part, in place."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.gltf: Json = json.loads(data[20:][:length])
        self.binary = memoryview(data)[28 + length:]

    def view(self, index: int) -> bytes:
        view = self.gltf["bufferViews"][index]
        return bytes(self.binary[view["byteOffset"]:][:view["byteLength"]])

    def accessor(self, index: int) -> bytes:
        return self.view(self.gltf["accessors"][index]["bufferView"])

    def geometry(self, primitive: Json) -> Any:
        columns = [("POSITION", "vertex", 3, p3d.Geom.C_point), ("TEXCOORD_0", "texcoord", 2, p3d.Geom.C_texcoord)]
        columns = [column for column in columns if column[0] in primitive["attributes"]]
        layout = p3d.GeomVertexFormat()
        for _, name, size, contents in columns:
            layout.add_array(p3d.GeomVertexArrayFormat(name, size, p3d.Geom.NT_float32, contents))
        vertices = p3d.GeomVertexData("", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_static)
        for index, column in enumerate(columns):
            vertices.modify_array_handle(index).set_data(self.accessor(primitive["attributes"][column[0]]))
        triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
        triangles.set_index_type(p3d.Geom.NT_uint32)
        triangles.modify_vertices().modify_handle().set_data(self.accessor(primitive["indices"]))
        geometry = p3d.Geom(vertices)
        geometry.add_primitive(triangles)
        return geometry

    def texture(self, index: int) -> Any:
        source = self.gltf["textures"][index]
        image = p3d.PNMImage()
        image.read(p3d.StringStream(self.view(self.gltf["images"][source["source"]]["bufferView"])), "cutout.png")
        image.flip(False, True, False)  # glTF has v = 0 at the top.
        texture = p3d.Texture()
        texture.load(image)
        sampler = self.gltf["samplers"][source["sampler"]]
        texture.wrap_u, texture.wrap_v = WRAPS[sampler["wrapS"]], WRAPS[sampler["wrapT"]]
        texture.minfilter = texture.magfilter = p3d.SamplerState.FT_linear
        return texture

    def add_parts(self, opaque: Any, cutouts: Any) -> None:
        for node in self.gltf["nodes"]:
            if "mesh" not in node:
                continue
            primitive = self.gltf["meshes"][node["mesh"]]["primitives"][0]
            material = self.gltf["materials"][primitive["material"]]
            surface = material["pbrMetallicRoughness"]
            part = (cutouts if "alphaCutoff" in material else opaque).attach_new_node(p3d.GeomNode(node["name"]))
            part.node().add_geom(self.geometry(primitive))
            part.set_shader_input("albedo", tuple(surface["baseColorFactor"][:3]))
            if "alphaCutoff" in material:
                part.set_texture(self.texture(surface["baseColorTexture"]["index"]))
                part.set_shader_input("cutoff", material["alphaCutoff"] / surface["baseColorFactor"][3])
            if not node["extras"]["omnishadow"]["casts"]:
                part.hide(CASTERS)


class Stage:
    """One scene under one choice of settings, with a camera for each kind of frame."""

    def __init__(self, window: Any, glb: Path, settings: Json) -> None:
        self.window = window
        self.engine = window.get_engine()
        view = json.loads(glb.with_suffix(".json").read_text())
        self.root = p3d.NodePath("scene")
        self.root.set_two_sided(True)
        groups = [self.root.attach_new_node(name) for name in ("opaque", "cutout")]
        for group in groups:
            group.set_tag("surface", group.name)
        Export(glb).add_parts(*groups)
        self.light = self.add_light(view["lights"][0], settings)

        wanted = p3d.FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.set_depth_bits(24)
        self.frame = window.make_texture_buffer("frame", *view["camera"]["size"], p3d.Texture(), False, wanted)
        self.region = self.frame.make_display_region()
        self.cameras = {kind: self.add_camera(view["camera"], kind) for kind in PASSES[1:]}

        # The first frames make the shadow cube, which comes without hardware comparison.
        for _ in range(2):
            self.draw("MASK")
        shadow_buffer = self.light.get_shadow_buffer(window.get_gsg())
        shadow_buffer.disable_clears()  # Each face clears itself.
        cube = shadow_buffer.get_texture()
        cube.minfilter = cube.magfilter = p3d.SamplerState.FT_shadow

    @staticmethod
    def set_shaders(camera: Any, kind: str) -> None:
        camera.set_tag_state_key("surface")
        for surface in ("opaque", "cutout"):
            program = p3d.ShaderAttrib.make(shader(kind, surface == "cutout"))
            camera.set_tag_state(surface, p3d.RenderState.make(program))

    def add_light(self, source: Json, settings: Json) -> Any:
        p3d.ConfigVariableInt("shadow-depth-bits").value = settings["depth_bits"]
        light = p3d.PointLight("light")
        light.set_shadow_caster(True, settings["size"], settings["size"])
        light.set_camera_mask(CASTERS)
        planes = (settings["near"] * source["range"], source["range"])
        for face in range(6):
            light.get_lens(face).set_near_far(*planes)
        state = p3d.RenderState.make(
            p3d.ColorWriteAttrib.make(p3d.ColorWriteAttrib.C_off),
            p3d.CullFaceAttrib.make(CULLED[settings["casts"]]),
            p3d.DepthOffsetAttrib.make(-settings["slope"]),
            p3d.LightAttrib.make_all_off(),
            1,
        )
        light.set_initial_state(state)
        self.set_shaders(light, "CAST")
        path = self.root.attach_new_node(light)
        path.set_pos(*source["position"])
        self.root.set_light(path)
        offset = settings["normal"] / settings["size"]
        self.root.set_shader_inputs(light_position=tuple(source["position"]), planes=planes, offset=offset)
        return light

    def add_camera(self, source: Json, kind: str) -> Any:
        lens = p3d.MatrixLens()
        lens.set_user_mat(p3d.LMatrix4(*source["projection"]))
        camera = self.root.attach_new_node(p3d.Camera(kind, lens))
        camera.set_mat(p3d.invert(p3d.LMatrix4(*source["view"])))
        camera.node().set_camera_mask(SEEN)
        self.set_shaders(camera.node(), kind)
        return camera

    def draw(self, kind: str) -> float:
        """Draws one frame to its end, and returns the milliseconds."""
        self.region.set_camera(self.cameras[kind])
        if shadow_buffer := self.light.get_shadow_buffer(self.window.get_gsg()):
            shadow_buffer.set_active(kind != "UNSHADOWED")
        start = time.perf_counter()
        self.engine.render_frame()
        finish()
        return (time.perf_counter() - start) * 1000

    def save_mask(self, path: str) -> None:
        self.draw("MASK")
        texture = self.frame.get_texture()
        self.engine.extract_texture_data(texture, self.window.get_gsg())
        image = p3d.PNMImage()
        texture.store(image)
        image.remove_alpha()
        image.write(p3d.Filename.from_os_specific(path))

    def time(self, seconds: float) -> Json:
        def pair() -> tuple[float, float]:
            return self.draw("SHADOWED"), self.draw("UNSHADOWED")

        pairs = [pair() for _ in range(2)]
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            pairs.append(pair())
        return {"on": [on for on, _ in pairs[2:]], "off": [off for _, off in pairs[2:]]}

    def close(self) -> None:
        self.light.set_shadow_caster(False)
        self.engine.remove_window(self.frame)


def main() -> None:
    p3d.load_prc_file_data(
        "", "coordinate-system yup-right\ngl-version 3 3\ntextures-power-2 none\n"
        "bounds-type box\ngl-force-fbo-color false\nsync-video false\nnotify-level warning",
    )
    p3d.CullBinManager.get_global_ptr().set_bin_type("opaque", p3d.CullBinManager.BT_front_to_back)
    pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
    engine = p3d.GraphicsEngine(pipe)
    window = engine.make_output(
        pipe, "host", 100, p3d.FrameBufferProperties(), p3d.WindowProperties.size(16, 16),
        p3d.GraphicsPipe.BF_require_window,
    )
    engine.open_windows()
    window.set_active(False)
    gsg = window.get_gsg()
    about = {"version": p3d.PandaSystem.get_version_string(), "renderer": gsg.get_driver_renderer()}
    for line in sys.stdin:
        request = json.loads(line)
        stage = Stage(window, Path(request["glb"]), request["settings"])
        stage.save_mask(request["mask"])
        times = stage.time(request["seconds"]) if request["seconds"] > 0 else {}
        stage.close()
        print(json.dumps(about | times), flush=True)


if __name__ == "__main__":
    main()
