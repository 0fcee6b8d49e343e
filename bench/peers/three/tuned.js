// Runs in the browser: three.js's point shadows at their cheapest, timed.
import * as THREE from "three";
import { loadStage, renderMask, renderer } from "./stage.js";

/**
 * @import {Stage} from "./stage.js"
 * @typedef {{size: number, depth_bits: number, near: number, slope: number, normal: number,
 *   casts: "both" | "front" | "back"}} Settings
 */

const gl = /** @type {WebGL2RenderingContext} */ (renderer.getContext());

// One tap instead of five. The light's `radius` carries the normal offset.
THREE.ShaderChunk.shadowmap_pars_fragment += `
${await (await fetch(new URL("../shadow_term.glsl", import.meta.url))).text()}
#define getPointShadow(map, size, intensity, bias, radius, point, near, far) \\
  shadow_term(map, point.xyz, normalize(cross(dFdx(point.xyz), dFdy(point.xyz))), vec2(near, far), radius)
`;

// A shadow cube has a colour target that nothing reads, so it is neither cleared nor drawn to.
const clear = renderer.clear.bind(renderer);
renderer.clear = (...buffers) => {
  if (!(renderer.getRenderTarget() instanceof THREE.WebGLCubeRenderTarget)) return clear(...buffers);
  gl.drawBuffers([gl.NONE]);
  clear(false, true, false);
};

/** @type {(lit: THREE.MeshLambertMaterial, slope: number) => THREE.Material} */
const casterMaterial = ({ map, alphaTest, opacity }, slope) =>
  new THREE.ShaderMaterial({
    vertexShader: `varying vec2 point;
      void main() { point = uv; gl_Position = projectionMatrix * (modelViewMatrix * vec4(position, 1.0)); }`,
    fragmentShader: `varying vec2 point; uniform sampler2D cutout; uniform float cutoff;
      void main() { ${map ? "if (texture(cutout, point).a < cutoff) discard;" : ""} }`,
    uniforms: { cutout: { value: map }, cutoff: { value: alphaTest / opacity } },
    colorWrite: false,
    polygonOffset: slope > 0,
    polygonOffsetFactor: slope,
    polygonOffsetUnits: slope,
  });

/** @type {(stage: Stage, settings: Settings) => void} */
const tune = ({ parts, lights: [light] }, settings) => {
  const opaque = casterMaterial(new THREE.MeshLambertMaterial(), settings.slope);
  const sides = { both: THREE.DoubleSide, front: THREE.FrontSide, back: THREE.BackSide };
  for (const part of parts) {
    part.material.shadowSide = sides[settings.casts];
    part.customDistanceMaterial = part.material.map ? casterMaterial(part.material, settings.slope) : opaque;
    // A box culls more than three's own sphere does.
    part.geometry.computeBoundingBox();
    const box = /** @type {THREE.Box3} */ (part.geometry.boundingBox);
    part.intersectsFrustum = (frustum) => /** @type {THREE.Frustum} */ (frustum).intersectsBox(box);
  }
  const { shadow } = light;
  shadow.mapSize.setScalar(settings.size);
  shadow.camera.near = settings.near * light.distance;
  shadow.camera.updateProjectionMatrix();
  shadow.radius = settings.normal / settings.size;
  shadow.map = new THREE.WebGLCubeRenderTarget(settings.size, { format: THREE.RedFormat });
  const type = settings.depth_bits === 16 ? THREE.UnsignedShortType : THREE.UnsignedIntType;
  const depth = new THREE.CubeDepthTexture(settings.size, type);
  depth.compareFunction = THREE.LessEqualCompare;
  depth.minFilter = depth.magFilter = THREE.LinearFilter;
  Object.assign(shadow.map, { depthTexture: depth });
};

/**
 * The same geometry with materials and a light of its own, so that no program changes between frames.
 * @type {(stage: Stage) => THREE.Scene}
 */
const unshadowedTwin = ({ parts, lights: [light] }) => {
  const twin = new THREE.PointLight(light.color, light.intensity, light.distance);
  twin.position.copy(light.position);
  const meshes = parts.map(({ geometry, material, intersectsFrustum }) =>
    Object.assign(new THREE.Mesh(geometry, material.clone()), { intersectsFrustum }),
  );
  return new THREE.Scene().add(twin, ...meshes);
};

/** @type {(scene: THREE.Scene, camera: THREE.Camera) => number} */
const timeFrame = (scene, camera) => {
  const start = performance.now();
  renderer.render(scene, camera);
  // A browser's `finish` does not wait; reading a pixel does.
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now() - start;
};

/** @param {{settings: Settings, seconds: number}} request */
export default async function measure({ settings, seconds }) {
  const stage = await loadStage();
  tune(stage, settings);
  const mask = renderMask(stage, stage.lights[0]);
  const pairs = [];
  if (seconds > 0) {
    const scenes = [stage.scene, unshadowedTwin(stage)];
    const pair = () => scenes.map((scene) => timeFrame(scene, stage.camera));
    pair();
    pair();
    for (const end = performance.now() + 1000 * seconds; performance.now() < end;) pairs.push(pair());
  }
  const names = /** @type {WEBGL_debug_renderer_info} */ (gl.getExtension("WEBGL_debug_renderer_info"));
  return {
    version: `r${THREE.REVISION}`,
    renderer: gl.getParameter(names.UNMASKED_RENDERER_WEBGL),
    mask,
    on: pairs.map(([on]) => on),
    off: pairs.map(([, off]) => off),
  };
}
