#pragma once

#include <functional>

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace omnishadow {

/// Runs `check` with the SIMD kernels held to each instruction set of this machine in turn.
inline void for_each_instruction_set(const std::function<void()>& check) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    SCOPED_TRACE(hwy::TargetName(left & -left));
    hwy::SetSupportedTargetsForTest(left & -left);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace omnishadow
