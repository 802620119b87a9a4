# shellcheck shell=bash
# The Debian packages that flow needs, and their installation. GCC 16 and CMake 4.4 are not among them: Debian has
# only older ones.

# packages_in GROUP: prints those of `development` (for building a job), `library`, `tests`, `lint` or `bench`.
packages_in() {
  local boost=libboost-dev catch2=libcatch2-dev
  # Debian 12's unversioned Boost is 1.74, which is too old.
  [[ $(system_name) != debian-12 ]] || boost=libboost1.81-dev catch2=catch2

  case $1 in
    development)
      echo libc6-dev binutils make pkgconf tzdata libcaf-dev "$boost" libcli11-dev libsimdjson-dev libfmt-dev libcctz-dev \
        libssl-dev zlib1g-dev libzstd-dev librdkafka-dev libre2-dev libicu-dev ;;
    library) echo "$(packages_in development)" ninja-build ccache libxxhash-dev libedit-dev ;;
    tests) echo "$catch2" python3 kcat iproute2 git dpkg-dev file chromium chromium-driver python3-selenium ;;
    lint) echo git clang-format-22 clang-tidy-22 clang-tools-22 libclang-22-dev llvm-22-dev shellcheck flake8 mypy ;;
    bench) echo default-jdk-headless time ;;
  esac
}

# install_packages GROUP...: installs what is missing of them.
install_packages() {
  local system group package wanted=() missing=()
  system=$(system_name)
  for group; do
    for package in $(packages_in "$group"); do wanted+=("$package"); done
  done

  if [[ $system != debian-1[2-9] && $system != debian-unstable ]]; then
    echo "Packages are installed only on Debian 12 and later. Going on, in the hope that this system has" \
      "its equivalents of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

# unpack_promtool FOLDER: Debian has it only in the package of the Prometheus server, which starts when it is installed.
unpack_promtool() (
  if [[ -x $1/promtool ]] || command -v promtool >/dev/null || ! command -v apt-get >/dev/null; then return; fi
  echo "Unpacking promtool from the package prometheus, into $1"
  rm -rf "$1" && mkdir -p "$1" && cd "$1" || return
  local apt=(apt-get -qq -o "APT::Sandbox::User=$(id -un)")
  if ! "${apt[@]}" download prometheus 2>/dev/null; then
    # The system's package lists are missing or stale. Lists of its own need no root.
    mkdir -p lists/partial
    apt+=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists")
    "${apt[@]}" update || true
    "${apt[@]}" download prometheus
  fi
  dpkg-deb --fsys-tarfile prometheus_*.deb | tar -xO ./usr/bin/promtool >unfinished
  chmod +x unfinished && mv unfinished promtool
  rm -rf prometheus_*.deb lists
)

system_name() (
  # shellcheck source=/dev/null
  [[ ! -r /etc/os-release ]] || source /etc/os-release
  echo "${ID:-unknown}-${VERSION_ID:-unstable}"
)

is_installed() {
  [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "$1" 2>/dev/null) == *'<installed>'* ]]
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  # A conflict, such as with another version of Boost, is for the user to settle.
  local install=(install --no-install-recommends --no-remove "$@")

  echo "Installing with apt-get: $*"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || ask_to_install "This needs root, and there is no sudo." "$@"
    sudo true || ask_to_install "This needs root, and sudo refused." "$@"
    apt=(sudo "${apt[@]}")
  fi

  # The package lists are fetched only if there are none, or if those at hand turn out to be stale.
  if [[ -n $(apt-get indextargets) ]] && "${apt[@]}" "${install[@]}"; then return; fi
  echo "Updating the package lists"
  # One unreachable source fails the update, yet the others may have all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" "${install[@]}" || ask_to_install "The installation failed." "$@"
}

# ask_to_install REASON PACKAGE...
ask_to_install() {
  printf '%s Run this as root, then try again:\n  apt-get update && apt-get install %s\n' "$1" "${*:2}" >&2
  exit 1
}
