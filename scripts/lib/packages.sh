# shellcheck shell=bash
# Installs the npm and Python packages that the current folder pins. Quick when all is there.

install_node_packages() {
  cmp --silent package-lock.json node_modules/installed.json && return
  npm ci
  cp package-lock.json node_modules/installed.json
}

install_python_packages() {
  export PYTHONPATH=$root/build/${PWD##*/}
  cmp --silent requirements.txt "$PYTHONPATH/installed.txt" && return
  rm -rf "$PYTHONPATH"
  python -m pip install --quiet --root-user-action ignore --target "$PYTHONPATH" \
    --no-deps --requirement requirements.txt
  cp requirements.txt "$PYTHONPATH/installed.txt"
}
