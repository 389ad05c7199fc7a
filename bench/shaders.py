#!/usr/bin/env python3
"""Times the emitted blob shaders with examples/renderer.c, and checks its frames.

  bench/shaders.py build DIR      compile the renderers into DIR
  bench/shaders.py run DIR        run them; this needs only DIR, Python and a driver
  bench/shaders.py report DIR     compare the frames with aofit shade, and print the table

`bench/run shaders` does all three. Apart, they let the GPU be on another machine.
"""
import json
import lzma
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
AOFIT = ROOT / "build/aofit"
FAMILIES = ["tuned", "simplified", "arctan", "texture"]
COUNTS = [10, 100, 1000]
ROUND_MS = 500  # of frames, for each timing
SAMPLERS = {"texture": ["-D", "AOFIT_SAMPLERS"]}  # for the compiler and for the renderer
ONLY_BOX = ["-D", "AOFIT_ONLY_MODEL AOFIT_MODEL_BOX"]

# A family, a name for the case, and the renderer's options.
CASES = [(family, str(count), ["-n", str(count)]) for family in FAMILIES for count in COUNTS] + [
    ("tuned", "1000, mediump", ["-n", "1000", "-D", "AOFIT_HALF"]),
    ("tuned", "1000 boxes", ["-n", "1000", "-b"]),
    ("tuned", "1000 boxes, single model", ["-n", "1000", "-b", *ONLY_BOX]),
]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(folder):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "fits/generated/fits.lock.json", folder)
    output(AOFIT, "build", "-o", folder, "--targets", "c,glsl", "--write-failed")
    for family in FAMILIES:
        output("cc", "-O2", f"-I{folder}", f'-DFAMILY="{family}"', f"-DPLACE=aofit_{family}_place",
               *SAMPLERS.get(family, []),
               ROOT / "examples/renderer.c", "-o", folder / family, "-lEGL", "-lGLESv2", "-lm")


def run(folder):
    results = folder / "results"
    results.mkdir(exist_ok=True)
    for index, (family, _, options) in enumerate(CASES):
        command = [folder / family, "-s", folder, *SAMPLERS.get(family, []), *options]
        once = json.loads(output(*command))
        frames = max(1, min(100, round(ROUND_MS / (once["opaque_ms"] + abs(once["blobs_ms"])))))
        line = output(*command, "-f", str(frames), "-o", results / str(index))
        (results / f"{index}.times").write_text(line)
        frame = results / f"{index}.ppm"
        frame.with_suffix(".xz").write_bytes(lzma.compress(frame.read_bytes(), preset=1))
        frame.unlink()


def compare(stem, family, folder, scratch):
    """The overdraw, and the frame's difference from the CPU reference away from silhouettes."""
    frame, reference, mask = scratch / "frame.ppm", scratch / "cpu.exr", scratch / "mask.exr"
    frame.write_bytes(lzma.decompress(stem.with_suffix(".xz").read_bytes()))
    note = subprocess.run([AOFIT, "shade", stem.with_suffix(".json"), "--size", "1920x1080",
                           "--fits", folder, "--family", family, "-o", reference],
                          check=True, stderr=subprocess.PIPE, text=True).stderr
    output("oiiotool", reference, "--ch", "Y=A", "--erode", "3x3", "-o", mask)
    errors = output(AOFIT, "compare", frame, reference, "--channel-a", "0", "--mask", mask,
                    "--json")
    return float(note.split()[-1]), json.loads(errors)


def report(folder):
    print("| Family | Blobs | Overdraw | Blob pass, ms | Set-up on the CPU, ms | RMSE | Maximum |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for index, (family, name, _) in enumerate(CASES):
            stem = folder / "results" / str(index)
            times = json.loads(stem.with_suffix(".times").read_text())
            overdraw, errors = compare(stem, family, folder, Path(scratch))
            print(f"| {family} | {name} | {overdraw:.2f} | {times['blobs_ms']:.3f} "
                  f"| {times['setup_ms']:.3f} | {errors['rmse']:.4f} | {errors['max']:.4f} |",
                  flush=True)
    print(f"\nOn {times['device']}.")


STEPS = {"build": build, "run": run, "report": report}

if len(sys.argv) != 3 or sys.argv[1] not in STEPS:
    sys.exit(__doc__)
STEPS[sys.argv[1]](Path(sys.argv[2]).resolve())
