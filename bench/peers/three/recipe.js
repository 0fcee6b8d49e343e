// Runs in the browser: three.js's own point shadows, set up as an application would. Put your settings here.
import { loadStage, renderMask } from "./stage.js";

export default async function masks() {
  const stage = await loadStage();
  return stage.lights.map((light) => {
    light.shadow.camera.near = light.distance / 300;
    light.shadow.bias = -0.0003;
    return renderMask(stage, light);
  });
}
