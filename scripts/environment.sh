# Sourced by the other scripts. Builds the environments under .tools/ on first use.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools="$root/.tools"
envs="$tools/.pixi/envs"
export UV_NATIVE_TLS=1

if [[ -z "${ORNIMETRICS_MODELS:-}" && -d "$root/../shared/models" ]]; then
  ORNIMETRICS_MODELS=$(cd "$root/../shared/models" && pwd)
  export ORNIMETRICS_MODELS
fi

find_pixi() {
  local home="${XDG_CACHE_HOME:-$HOME/.cache}/ornimetrics/pixi" conda
  command -v pixi && return
  if [[ ! -x "$home/bin/pixi" ]]; then
    echo "Installing pixi in $home" >&2
    if conda=$(command -v micromamba || command -v conda); then
      "$conda" create --yes --quiet --prefix "$home" --override-channels --channel conda-forge pixi >&2
    else
      curl -fsSL https://pixi.sh/install.sh | PIXI_HOME="$home" PIXI_NO_PATH_UPDATE=1 bash >&2
    fi
  fi
  echo "$home/bin/pixi"
}

# need ENVIRONMENT [REQUIREMENTS_FILE]...: does nothing while the pins are unchanged.
need() {
  local name=$1 platform wanted file pixi pins=()
  shift
  wanted=$(cd "$root" && { echo "$root"; cat scripts/pixi.toml pyproject.toml "$@"; } | sha256sum)
  [[ "$(cat "$envs/$name/.ready" 2>/dev/null)" == "$wanted" ]] && return
  case "$(uname -sm)" in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    *) echo "Ornimetrics needs Linux on x86-64 or aarch64, not $(uname -sm)." >&2; exit 1 ;;
  esac
  echo "Setting up the $name environment" >&2
  mkdir -p "$tools"
  # pixi solves every listed platform, so give it this one only.
  sed "s/^platforms = .*/platforms = [\"$platform\"]/" "$root/scripts/pixi.toml" >"$tools/pixi.toml"
  pixi=$(find_pixi)
  "$pixi" install --quiet --manifest-path "$tools/pixi.toml" --environment "$name" >&2
  for file in "$@"; do pins+=(--requirement "$root/$file"); done
  if [[ $# -gt 0 ]]; then
    [[ $name == home-assistant ]] || pins+=(--no-deps --editable "$root") # as in the image
    "$envs/$name/bin/uv" pip install --quiet --compile-bytecode --python "$envs/$name/bin/python" "${pins[@]}" >&2
  fi
  echo "$wanted" >"$envs/$name/.ready"
}

need_station() { need station addon/requirements.txt; }
need_development() { need development addon/requirements.txt scripts/requirements/development.txt; }
need_home_assistant() { need home-assistant scripts/requirements/home-assistant.txt; }

need_servers() {
  need servers
  PATH="$envs/servers/bin:$envs/servers/sbin:$PATH"
}

# For the tests: browsers, footage of people, a network namespace, PulseAudio, ALSA's device names, and a compiler for
# two of Home Assistant's pins.
need_system_packages() {
  local missing=() sudo=()
  command -v chromium >/dev/null || missing+=(chromium)
  command -v firefox-esr >/dev/null || missing+=(firefox-esr)
  command -v ip >/dev/null || missing+=(iproute2)
  command -v g++ >/dev/null || missing+=(g++)
  command -v pulseaudio >/dev/null || missing+=(pulseaudio)
  command -v parec >/dev/null || missing+=(pulseaudio-utils)
  [[ -d /usr/share/alsa ]] || missing+=(libasound2-data)
  [[ -f /usr/share/doc/opencv-doc/examples/data/vtest.avi ]] || missing+=(opencv-doc)
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "Some tests need these Debian packages, or their like: ${missing[*]}" >&2
    return 0
  fi
  [[ $EUID -eq 0 ]] || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  # Slim images leave out /usr/share/doc, where the footage is.
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --reinstall --no-install-recommends \
    -o 'Dpkg::Options::=--path-include=/usr/share/doc/opencv-doc/*' "${missing[@]}" >&2
}
