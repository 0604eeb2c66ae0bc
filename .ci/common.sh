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

need_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs Python packages in an environment of the checks' own, and puts it on the PATH.
need_tools() {
  [ -d "$scratch/tools" ] || python3 -m venv "$scratch/tools"
  PATH=$scratch/tools/bin:$PATH
  pip install -q "$@"
}

# Makes the folder $1 from conda-forge's packages, unless it is there already.
need_conda() {
  [ -d "$1" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "$0 needs micromamba, which fetches other Pythons; install it first" >&2
    exit 1
  fi
  micromamba create -q -y -c conda-forge --override-channels -p "$@"
}

# Copies the checkout, less what git ignores, to the folder $1.
copy_checkout() {
  rm -rf "$1"
  mkdir "$1"
  tar -c --exclude=.git --exclude-from=<(tr -d / <.gitignore) . | tar -x --no-same-owner -C "$1"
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
