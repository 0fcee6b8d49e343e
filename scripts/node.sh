# shellcheck shell=bash
# Source this after common.sh.

# Installs the npm packages of package-lock.json, unless node_modules/ has them already.
need_node_modules() {
  command -v npm >/dev/null || {
    say "This needs Node.js 26 or later, with npm"
    return 1
  }
  # shellcheck disable=SC2154
  local installed=$root/node_modules/.installed-lock.json
  cmp -s "$root/package-lock.json" "$installed" && return
  say "Installing the npm packages of package-lock.json"
  (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  cp "$root/package-lock.json" "$installed"
}

need_chromium() {
  command -v "${CHROMIUM:-chromium}" >/dev/null || need_packages chromium
}
