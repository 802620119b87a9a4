# shellcheck shell=bash
# Configures and builds in build/. Source it from the top of the checkout.

# With no absolute path in its keys, ccache serves every checkout from one cache.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# configure CMAKE_OPTION...
configure() {
  local options=("$@")
  if ! command -v cmake >/dev/null || ! command -v "${CXX:-c++}" >/dev/null; then
    echo "flow needs GCC 16 and CMake 4.4 on the PATH. docs/install.md says where to get them." >&2
    exit 1
  fi
  [[ -z ${FLOW_WARNINGS_AS_ERRORS:-} ]] || options+=("-DFLOW_WARNINGS_AS_ERRORS=$FLOW_WARNINGS_AS_ERRORS")
  # Standard output only repeats the options; warnings and errors go to standard error.
  cmake --preset default "${options[@]}" >/dev/null
}

# build [TARGET...]
build() {
  cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(parallel_jobs)}" --target "${@:-all}"
}

# One job a core, as far as there is a gigabyte of memory for each.
parallel_jobs() {
  local jobs gigabytes
  jobs=$(getconf _NPROCESSORS_ONLN)
  if [[ -r /proc/meminfo ]]; then
    # Unlike getconf, nproc counts only the cores that this process may use.
    jobs=$(nproc)
    gigabytes=$(awk '/^MemAvailable:/ { print int($2 / 2^20) }' /proc/meminfo)
    ((jobs <= gigabytes)) || jobs=$gigabytes
  fi
  echo $((jobs > 0 ? jobs : 1))
}
