# What the checks share. Each is a script that can be run alone, on Debian or one of its kin.
set -euo pipefail
cd "$(dirname "$0")/.."

# .ci/run gives every check the same folder, so that they share their tools. To keep it from one
# run to the next, name a folder yourself.
if [ -z "${HASHLIFE_SCRATCH:-}" ]; then
  HASHLIFE_SCRATCH=$(mktemp -d)
  export HASHLIFE_SCRATCH
  trap 'rm -rf "$HASHLIFE_SCRATCH"' EXIT
fi
scratch=$HASHLIFE_SCRATCH
mkdir -p "$scratch"

export SKBUILD_CMAKE_DEFINE=HASHLIFE_WERROR=ON

# Runs a command while no other check runs one under the name $1.
one_at_a_time() {
  flock "$scratch/$1.lock" "${@:2}"
}

need_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  one_at_a_time apt $as_root apt-get update -qq
  one_at_a_time apt $as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs Python packages in an environment of the checks' own, and puts it on the PATH.
need_tools() {
  [ -x "$scratch/tools/bin/pip" ] || one_at_a_time pip python3 -m venv "$scratch/tools"
  PATH=$scratch/tools/bin:$PATH
  one_at_a_time pip pip install -q "$@"
}

# Makes the folder $1 from conda-forge's packages, unless it is there already.
need_conda() {
  [ -d "$1" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "$0 needs micromamba, which fetches other Pythons; install it first" >&2
    exit 1
  fi
  one_at_a_time conda micromamba create -q -y -c conda-forge --override-channels -p "$@"
}

# Copies the checkout, less what git ignores, to the folder $1.
copy_checkout() {
  rm -rf "$1"
  mkdir "$1"
  tar -c --exclude=.git --exclude-from=<(tr -d / <.gitignore) . | tar -x --no-same-owner -C "$1"
}

# Lets builds share what they compile. ccache knows a file by its path from the build folder, so
# that folder is put in the same place in each copy of the source.
share_compilations() {
  need_packages ccache
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build
  export CCACHE_DIR=$scratch/ccache CCACHE_BASEDIR=$scratch
}

# Builds $scratch/$1/kernel_test. The other arguments go to CMake.
build_kernel_test() {
  need_tools cmake ninja
  cmake -S . -B "$scratch/$1" -G Ninja -DHASHLIFE_KERNEL_TEST=ON -DHASHLIFE_WERROR=ON "${@:2}" \
    --log-level=WARNING
  cmake --build "$scratch/$1" -- --quiet
}

# The main job, by the command given.
check_the_gun() {
  (cd "$scratch" && "$@" run gosper-gun --to 1e9 </dev/null | tee gun.txt)
  grep -q 'population.*166,666,713' "$scratch/gun.txt"
}
