# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Usage: bench/run shade
# How the time and memory of aofit shade grow with casters, receivers and pixels.

# props COUNT TILES: that many props, as crowded as any other number, on TILES by TILES receivers.
props() {
    awk -v count="$1" -v tiles="$2" 'BEGIN {
        split("~sphere~, ~radius~: 0.3|~box~, ~size~: [0.5, 0.3, 0.3]|" \
              "~cylinder~, ~radius~: 0.15, ~height~: 0.5|~capsule~, ~radius~: 0.15, ~height~: 0.3|" \
              "~cone~, ~radius~: 0.15, ~top_radius~: 0.25, ~height~: 0.4|" \
              "~ellipsoid~, ~radii~: [0.3, 0.15, 0.2]", shapes, "|")
        split("0 90 35 0 0", leans)
        side = 1.3 * sqrt(count)
        tile = 2 * side / tiles
        printf "{~camera~: {~position~: [0, %g, %g]}, ~casters~: [", 0.8 * side, 0.6 * side
        for (i = 0; i < count; i++)
            printf "%s{~shape~: %s, ~position~: [%g, 0.3, %g], ~rotation_deg~: [%d, %d, 0]}\n",
                i ? "," : "", shapes[i % 6 + 1], side * (i * 0.7548777 % 1 - 0.5),
                side * (i * 0.5698403 % 1 - 0.5), leans[i % 5 + 1], i * 137 % 360
        printf "], ~receivers~: ["
        for (i = 0; i < tiles * tiles; i++)
            printf "%s{~size~: [%g, %g], ~position~: [%g, 0, %g]}\n", i ? "," : "", tile, tile,
                tile * (i % tiles + 0.5) - side, tile * (int(i / tiles) + 0.5) - side
        print "]}"
    }' | tr '~' '"'
}

# row COUNT TILES SIZE
row() {
    props "$1" "$2" >scene.json
    fastest aofit shade scene.json --size "$3" -o out.exr
    printf '%8d %10d %10s %9s %8.2f %8.2f %8d\n' "$1" $(($2 * $2)) "$3" \
        "$(awk '{ print $NF }' errors)" "$wall" "$cpu" "$memory"
}

printf '%8s %10s %10s %9s %8s %8s %8s\n' casters receivers size overdraw seconds CPU MB
row 1 1 16x9
row 100 1 1920x1080
row 1000 1 1920x1080
row 10000 1 1920x1080
row 10000 100 1920x1080
row 100 1 7680x4320
