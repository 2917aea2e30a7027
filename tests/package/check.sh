#!/usr/bin/env bash
# Builds and runs the README's program outside the checkout, with no package but Kokkos to be found.
# Usage: check.sh ROUTE CHECKOUT BUILD-FOLDER [CMAKE-ARGUMENT...]
set -euo pipefail
route=$1 checkout=$2 built=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir cobble user
cp "$checkout/tests/package/CMakeLists.txt" user
cp "$built/tests/snippets/README-2.cpp" user/first.cpp

case $route in
  add_subdirectory | FetchContent)
    cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,examples,tests,bench} cobble
    git -C cobble init -q -b main
    git -C cobble add .
    git -C cobble -c user.name=test -c user.email=test@example.org commit -q -m copy
    ;;
  install) cmake --install "$built" --prefix "$work/moved" > /dev/null && mv moved/* cobble ;;
  archive) cpack -G TGZ --config "$built/CPackConfig.cmake" -B made && tar -xzf made/cobble-*.tar.gz -C cobble --strip-components=1 ;;
  debian) cpack -G DEB --config "$built/CPackConfig.cmake" -B made && dpkg -x made/cobble_*.deb root && mv root/usr/* cobble ;;
esac

cmake -S user -B build -DROUTE="$route" -DFROM="$work/cobble" --no-warn-unused-cli "$@" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,CLI11,nlohmann_json,pugixml,ZLIB,benchmark}=ON
cmake --build build
[[ $(find build -name '*.o' | wc -l) == 1 ]] || { echo "Cobble built something of its own"; exit 1; }
[[ $(build/first) == 2048 ]] || { echo "The README's program printed $(build/first)"; exit 1; }

if [[ -x $built/bin/cobble-mine && ! -d cobble/.git ]]; then
  printf '1 2\n2 3\n3 1\n3 4\n4 1\n' > edges.txt
  [[ $(cobble/bin/cobble-mine count edges.txt triangle) == 2 ]] || { echo "The installed cobble-mine does not count"; exit 1; }
fi
