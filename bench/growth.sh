# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Usage: bench/run growth
# How the time and memory of aofit trace grow with pixels, casters, triangles and threads.

# row LABEL SCENE SIZE [OPTION...]
row() {
    fastest aofit trace "$2" --size "$3" -o out.exr "${@:4}"
    printf '%-36s %8.2f %8.2f %8d\n' "$1" "$wall" "$cpu" "$memory"
}

# field COUNT: a scene of that many props, as crowded as the tabletop, on a floor that holds them.
field() {
    awk -v count="$1" 'BEGIN {
        side = int(sqrt(count) + 0.999)
        shapes[0] = "\"sphere\", \"radius\": 0.3"
        shapes[1] = "\"box\", \"size\": [0.5, 0.4, 0.3]"
        shapes[2] = "\"cone\", \"radius\": 0.3, \"height\": 0.5"
        shapes[3] = "\"capsule\", \"radius\": 0.15, \"height\": 0.4"
        printf "{\"receivers\": [{\"name\": \"floor\", \"size\": [%d, %d]}], \"casters\": [", side, side
        for (i = 0; i < count; i++)
            printf "%s{\"shape\": %s, \"position\": [%g, 0.3, %g], \"rotation_deg\": [%d, %d, 0]}\n",
                i ? "," : "", shapes[i * 7 % 11 % 4], i % side - side / 2 + 0.5,
                int(i / side) - side / 2 + 0.5, i * 37, i * 101
        print "]}"
    }'
}

tabletop=$top/scenes/tabletop.json
printf '%-36s %8s %8s %8s\n' "" "wall s" "CPU s" MB
for size in 768x432 2432x1368 7680x4320; do
    row "$size pixels, camera" "$tabletop" "$size"
done
for count in 100 1000 10000; do
    field "$count" >field.json
    row "$count casters" field.json 512x512 --receiver floor
done
echo '{"casters": [{"shape": "mesh", "file": "props.ply"}],
       "receivers": [{"name": "floor", "size": [4, 4]}]}' >mesh.json
for segments in 1116 352 112; do
    row "$(write_mesh "$tabletop" "$segments" props.ply) triangles" mesh.json 512x512 --receiver floor
done
for threads in 1 2; do
    row "mesh at noise 0.0003, $threads threads" mesh.json 512x512 --receiver floor --noise 0.0003 \
        --threads "$threads"
done
