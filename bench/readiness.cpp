#include "bench/readiness.hpp"

#include "render/stage.hpp"

namespace omnishadow::bench {

std::function<void()> gbuffer_readier(Stage& stage, Renderer& renderer) {
  return [&state = stage.state(), &renderer, author = stage.state().gbuffer_author] {
    if (state.gbuffer_author == author) return;
    renderer.sampling();
    state.device.context.finish();
  };
}

}  // namespace omnishadow::bench
