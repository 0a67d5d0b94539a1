#!/usr/bin/env bash
# Makes .venv with this package and en_core_web_md. Steps that are done are skipped.
#
#   scripts/setup.sh [EXTRA | PIPELINE | chromium]...     such as: dev en_core_web_sm
#
# PYTHON names the interpreter for a new .venv. A torch that .venv has is kept.
set -euo pipefail
cd "$(dirname "$0")/.."

python=.venv/bin/python

fail() {
  echo "$*" >&2
  exit 1
}

pip() {
  "$python" -m pip --disable-pip-version-check "$@"
}

has_module() {
  "$python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$1'))"
}

make_venv() {
  local base=${PYTHON:-python3}
  "$base" -c "import sys; sys.exit(sys.version_info < (3, 11))" ||
    fail "This needs Python 3.11 or later. Name one: make setup PYTHON=python3.12"
  echo "Making .venv"
  "$base" -m venv .venv ||
    fail "Can't make .venv. On Debian and Ubuntu, install python3-venv."
}

# On Linux, PyPI's torch brings gigabytes of CUDA libraries. Its own dependencies
# follow with the package's.
install_cpu_torch() {
  local version
  version=$(pip install --dry-run --no-deps --no-index torch 2>/dev/null |
    sed -n 's/^Would install torch-\(.*+cpu\)$/\1/p') || true
  if [ -n "$version" ]; then
    echo "Installing torch $version from a local wheel"
    pip install --quiet --no-deps --no-index "torch==$version"
  elif [ "$(uname)" = Linux ]; then
    local index=https://download.pytorch.org/whl/cpu
    version=$(pip index versions torch --index-url $index --retries 0 --timeout 10 \
      2>/dev/null | tr -s ', ()' '\n' | grep -m 1 '+cpu$') || true
    if [ -n "$version" ]; then
      echo "Installing torch $version from PyTorch's index"
      pip install --quiet --no-deps --index-url $index "torch==$version"
    else
      echo "Found no CPU build of torch, so pip will take the default one."
    fi
  fi
}

# The stamp changes with the requirements and with the place of the checkout.
install_package() {
  local stamp=.venv/.installed${1:+-$1} wanted
  wanted=$({ pwd -P && cat pyproject.toml; } | cksum)
  [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
  has_module torch || install_cpu_torch
  echo "Installing spacy-manaphor${1:+[$1]}"
  pip install --quiet --editable ".${1:+[$1]}"
  echo "$wanted" >"$stamp"
}

# spaCy's pipelines are not on PyPI. They come from GitHub, or from conda-forge.
install_pipeline() {
  has_module "$1" && return
  echo "Downloading $1"
  local log=.venv/$1.log tool
  "$python" -m spacy download "$1" >"$log" 2>&1 && has_module "$1" && return
  for tool in micromamba mamba conda; do
    command -v $tool >/dev/null || continue
    echo "\`spacy download\` failed, so trying conda-forge with $tool"
    copy_from_conda_forge $tool "$1" >>"$log" 2>&1 && has_module "$1" && return
  done
  fail "Can't get $1; $log says why. Allow access to github.com, or install" \
    "micromamba, mamba or conda to take it from conda-forge. Then run this again."
}

copy_from_conda_forge() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  series=$("$python" -c "from importlib.metadata import version
print('.'.join(version('spacy').split('.')[:2]))")
  site=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
  # Only micromamba can unpack a Python package where there is no Python.
  only=$([ "$1" != micromamba ] || echo --no-deps)
  "$1" create --yes --quiet --prefix "$scratch/env" --override-channels \
    --channel conda-forge $only "spacy-model-$2=$series" &&
    find "$scratch/env" -type d -name "$2*" -prune -exec cp -RL {} "$site" \;
)

# A system package, so never ask for a password: only root, as in a container, gets it.
install_chromium() {
  command -v chromium >/dev/null || command -v chromium-browser >/dev/null && return
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null ||
    fail "Chromium is not on PATH. Install it to test the HTML page in a browser."
  echo "Installing Chromium with apt-get"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends chromium >/dev/null
}

[ -x .venv/bin/pip ] || make_venv
install_package ""
install_pipeline en_core_web_md
for wish in "$@"; do
  case $wish in
    en_core_web_*) install_pipeline "$wish" ;;
    chromium) install_chromium ;;
    *) install_package "$wish" ;;
  esac
done
