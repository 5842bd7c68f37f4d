# What the halves of .ci/embedding share. That sets $root, $outside, $full and $SAMESTEP.
set -euo pipefail

fail() {
  echo "embedding: $*" >&2
  find . -maxdepth 1 -name '*.log' -exec tail -v -n 20 {} + >&2
  exit 1
}

# need DEBIAN_PACKAGE...
need() {
  local package missing=()
  for package; do
    dpkg -s "$package" &>/dev/null || ! command -v dpkg >/dev/null || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || "$root/.ci/install" "${missing[@]}"
}

# scene FUNCTION [ARGUMENT...]: runs it in a new folder and a sealed network, and ends what it starts.
scene() {
  echo "embedding: $*"
  local ending='kill $(jobs -p) 2>/dev/null || true; wait'
  (cd "$(mktemp -d -p "$outside")" &&
    timeout 600 "$root/.ci/sealed" bash -euo pipefail -c "$(declare -f); trap '$ending' EXIT; \"\$@\"" scene "$@")
}

# start NAME COMMAND...: it runs in the folder NAME and writes NAME.log, and $NAME is its process id.
start() {
  mkdir -p "$1"
  : >"$1.log"
  (cd "$1" && exec "${@:2}") </dev/null >>"$1.log" 2>&1 &
  declare -g "$1=$!"
}

# await NAME PATTERN: prints the first match in its log, once there is one.
await() {
  local deadline=$((SECONDS + 180))
  until grep -m 1 -oP "$2" "$1.log"; do
    kill -0 "${!1}" 2>/dev/null || grep -qP "$2" "$1.log" || fail "$1 has ended without $2"
    ((SECONDS < deadline)) || fail "$1 never wrote $2"
    sleep 0.1
  done
}

# finish NAME...: each must exit well.
finish() {
  local name
  for name; do wait "${!name}" || fail "$name has failed"; done
}

# agree NAME...: all must name one checksum.
agree() {
  local name checksums=()
  for name; do checksums+=("$(await "$name" 'checksum\W+\K[0-9a-f]{16}')"); done
  [[ $(printf '%s\n' "${checksums[@]}" | sort -u) =~ ^[0-9a-f]{16}$ ]] || fail "the checksums differ: ${checksums[*]}"
  echo "  $*: ${checksums[0]}"
}
