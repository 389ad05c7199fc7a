// Makes a render pipeline of the vertex and fragment entry points of each file.
const adapter = await navigator.gpu.requestAdapter();
if (!adapter?.features.has("shader-f16")) {
  Deno.exit(77);
}
const device = await adapter.requestDevice({ requiredFeatures: ["shader-f16"] });
for (const path of Deno.args) {
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code: Deno.readTextFileSync(path) });
  device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format: "rgba16float" }] },
    primitive: { topology: "triangle-strip" },
  });
  const error = (await device.popErrorScope()) ?? (await device.popErrorScope());
  if (error) {
    throw new Error(`${path}: ${error.message}`);
  }
}
