# shellcheck shell=bash disable=SC2154 # bench/run sets the variables
# Usage: bench/run shaders
# The emitted blob shaders on this machine's first EGL device. shaders.py has the steps.

for step in build run report; do
    "$top/bench/shaders.py" "$step" .
done
