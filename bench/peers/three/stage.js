// Runs in the browser: an exported scene in three.js, and its masks.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>} Part
 * @typedef {{scene: THREE.Scene, camera: THREE.Camera, parts: Part[], lights: THREE.PointLight[]}} Stage
 */

export const renderer = new THREE.WebGLRenderer({ antialias: false, preserveDrawingBuffer: true });
renderer.shadowMap.enabled = true;

/**
 * Loads what `omnishadow export scene` wrote, and sizes the canvas for it.
 * @returns {Promise<Stage>}
 */
export async function loadStage() {
  const view = await (await fetch("/scene.json")).json();
  const gltf = await new GLTFLoader().loadAsync("/scene.glb");

  const camera = new THREE.Camera();
  camera.applyMatrix4(new THREE.Matrix4().fromArray(view.camera.view).invert());
  camera.projectionMatrix.fromArray(view.camera.projection);
  renderer.setSize(view.camera.size[0], view.camera.size[1]);

  const parts = gltf.scene.children.flatMap((node) => {
    if (!(node instanceof THREE.Mesh)) return [];
    const { color, map, opacity, alphaTest, side } = node.material;
    const material = new THREE.MeshLambertMaterial({
      color,
      map,
      opacity,
      alphaTest,
      side,
      flatShading: true,
    });
    const part = new THREE.Mesh(node.geometry, material);
    part.castShadow = node.userData.omnishadow.casts;
    part.receiveShadow = true;
    return part;
  });

  /** @type {{position: number[], range: number, shadows: boolean}[]} */
  const sources = view.lights;
  const lights = sources.map((source) => {
    const light = new THREE.PointLight(0xffffff, 1, source.range);
    light.position.fromArray(source.position);
    light.castShadow = source.shadows;
    light.shadow.mapSize.setScalar(view.shadow_size);
    return light;
  });
  return { scene: new THREE.Scene().add(...parts, ...lights), camera, parts, lights };
}

/**
 * A copy of a lit material that writes its shadow term and nothing else: no lighting, tone mapping or sRGB.
 * @param {THREE.MeshLambertMaterial} lit
 */
function maskMaterial(lit) {
  const material = lit.clone();
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", "#include <shadowmask_pars_fragment>\nvoid main() {")
      .replace("#include <dithering_fragment>", "gl_FragColor = vec4(vec3(getShadowMask()), 1.0);");
  };
  return material;
}

/**
 * One light's mask, as a PNG in base 64.
 * @param {Stage} stage
 * @param {THREE.PointLight} light
 */
export function renderMask({ scene, camera, parts, lights }, light) {
  const lit = parts.map((part) => part.material);
  for (const part of parts) part.material = maskMaterial(part.material);
  for (const other of lights) other.visible = other === light;
  renderer.render(scene, camera);
  parts.forEach((part, i) => (part.material = lit[i]));
  for (const other of lights) other.visible = true;
  return renderer.domElement.toDataURL("image/png").split(",")[1];
}
