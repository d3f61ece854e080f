# shellcheck shell=sh
# Runs the Redis server $1 on the socket $2 until standard input closes, so that it never outlives its owner.
# Redis does not start in a locale that the host lacks.
LC_ALL=C "$1" --port 0 --unixsocket "$2" --unixsocketperm 700 --save '' --appendonly no --maxmemory-policy noeviction --dir "${2%/*}" &
server=$!
exec 3<&0
(read -r _ <&3; kill -KILL $server && rm -r "${2%/*}") >/dev/null 2>&1 &
wait $server
