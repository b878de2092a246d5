#!/usr/bin/env bash
# Usage: install-packages.sh STEP...
# Installs the packages that apt-packages.txt lists for these steps and that are not yet there.
set -euo pipefail
cd "$(dirname "$0")/.."

wanted() {
  for step in "$@"; do
    awk -v step="$step" '$1 == step { print $2 }' apt-packages.txt
  done | sort -u
}

# Includes what packages provide: a vendor's nodejs stands in for Debian's npm.
installed() {
  dpkg-query --show --showformat='${db:Status-Status} ${Package},${Provides}\n' |
    sed -n 's/^installed //p' | tr ',' '\n' | awk 'NF { print $1 }' | sort -u
}

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt-get; assuming that it has the likes of apt-packages.txt." >&2
  exit 0
fi

mapfile -t missing < <(comm -23 <(wanted "$@") <(installed))
if ((${#missing[@]} == 0)); then
  exit 0
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
if ((EUID != 0)); then
  apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}"
"${apt[@]}" update
"${apt[@]}" install --no-install-recommends "${missing[@]}"
