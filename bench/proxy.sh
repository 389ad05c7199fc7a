# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Usage: bench/run proxy [MESH...]
# The error, time and memory of aofit proxy --count 4: on your meshes, or else on the tests' props
# and on one of a million triangles. "Traces" is its CPU time over that of tracing one 512 x 512 map
# of the floor under the same mesh.

# row LABEL MESH
row() {
    local errors traced
    timed aofit proxy "$2" -o proxy.json --json
    local figures=("$wall" "$cpu" "$memory")
    errors=$(jq -r '.[0] | .tried[.count - 1] as $kept
        | [.count, .tried[0].floor.rmse, $kept.floor.rmse, $kept.wall.rmse, $kept.floor.ops] | @tsv' output)
    jq --arg mesh "$2" '.casters = [{shape: "mesh", file: $mesh}]' proxy.json >mesh.json
    timed aofit trace mesh.json --receiver floor --size 512x512 -o floor.exr
    traced=$(calc "${figures[1]} / $cpu")
    # shellcheck disable=SC2086 # one argument for each figure
    printf '%-24s %5d %8.4f %8.4f %8.4f %5d %7.1f %7.1f %5d %7.1f\n' "$1" $errors "${figures[@]}" \
        "$traced"
}

printf '%-24s %5s %8s %8s %8s %5s %7s %7s %5s %7s\n' \
    "" count "with 1" floor wall ops "wall s" "CPU s" MB traces
for mesh in "$@"; do
    row "$(basename -- "$mesh")" "$(given "$mesh")"
done
if (($# == 0)); then
    for scene in "$top"/tests/proxy/props/*.json; do
        write_mesh "$scene" 16 prop.ply >/dev/null
        row "$(basename -s .json "$scene")" prop.ply
    done
    row "$(write_mesh "$top/tests/proxy/props/snowman.json" 504 prop.ply) triangles" prop.ply
fi
