#!/bin/sh
# A cacheable compiler starts through this file when it exists. The settings stay out of the cell's environment,
# so that a build sees the same variables with and without the cache, and a ccache of its own is left alone.
# shellcheck source=/dev/null
. "${0%/*}/cache-settings.sh"
exec "$CCACHE" "$@"
