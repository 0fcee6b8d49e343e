#include "gl/timer.hpp"

#include "gl/objects.hpp"

namespace omnishadow::gl {

double query_seconds(const std::function<void()>& work) {
  const Query query;
  glBeginQuery(GL_TIME_ELAPSED, query.id());
  work();
  glEndQuery(GL_TIME_ELAPSED);
  GLuint64 nanoseconds = 0;
  glGetQueryObjectui64v(query.id(), GL_QUERY_RESULT, &nanoseconds);
  return static_cast<double>(nanoseconds) * 1e-9;
}

}  // namespace omnishadow::gl
