# shellcheck shell=bash disable=SC2034
# What the scripts share: installing packages and building. All that it prints goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '== %s\n' "$*" >&2; }

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "No apt here, so these Debian packages or their likes must be installed already: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      say "That needs root, and there is no sudo. As root: apt-get install ${missing[*]}"
      return 1
    }
    as_root=(sudo)
  fi
  # One broken third-party source fails an update, and need not stop the install.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o Dpkg::Use-Pty=0 "${missing[@]}" >/dev/null
}

# What the program needs to build and run, and what the tests need as well. GCC 16 and CMake 4.4 are the user's.
build_packages=(ninja-build pkgconf python3-glad \
  libassimp-dev libbenchmark-dev libcli11-dev libdeflate-dev libdraco-dev libembree-dev libfmt-dev \
  libglm-dev libhwy-dev libmeshoptimizer-dev libstb-dev libtbb-dev libtinygltf-dev libtomlplusplus-dev \
  libxxhash-dev nlohmann-json3-dev zlib1g-dev \
  libegl1 libegl-mesa0 libgl1-mesa-dri)
test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev libosmesa6 glslang-tools
  libbenchmark-tools python3-scipy)

# configure FOLDER [CMAKE_OPTION...]: a new folder compiles each target as one unit, which is several times
# quicker from clean. One that exists keeps its generator and settings.
configure() {
  local folder=$root/$1 fresh=()
  shift
  [[ -f $folder/CMakeCache.txt ]] || fresh=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DOMNISHADOW_TESTS=OFF)
  cmake -S "$root" -B "$folder" --log-level=WARNING "${fresh[@]}" "$@" >&2
}

# build FOLDER [TARGET]
build() {
  say "Building $1/"
  cmake --build "$root/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${2:-all}" >&2
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
  say "Testing $1/"
  ctest --test-dir "$root/$1" --parallel "$(nproc)" --no-tests=error --output-on-failure --timeout 300 "${@:2}" |
    grep -Ev '^ *Start +[0-9]+:| Passed +[0-9.]+ sec$'
}
