// Runs a compute shader on arguments.bin, 16 floats to a result, and writes results.bin.
const code = Deno.readTextFileSync(Deno.args[0]);
const requiredFeatures = code.includes("enable f16;") ? ["shader-f16"] : [];
const adapter = await navigator.gpu.requestAdapter();
if (!adapter || !requiredFeatures.every((feature) => adapter.features.has(feature))) {
  Deno.exit(77);
}
const device = await adapter.requestDevice({ requiredFeatures });
device.pushErrorScope("internal");
device.pushErrorScope("validation");

const input = Deno.readFileSync("arguments.bin");
const size = input.length / 16;
const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const args = device.createBuffer({ size: input.length, usage: STORAGE | COPY_DST });
const results = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
device.queue.writeBuffer(args, 0, input);

const module = device.createShaderModule({ code });
const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
const error = (await device.popErrorScope()) ?? (await device.popErrorScope());
if (error) {
  throw new Error(error.message);
}

const entries = [args, results].map((buffer, binding) => ({ binding, resource: { buffer } }));
const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
pass.setPipeline(pipeline);
pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
pass.dispatchWorkgroups(size / 4 / 64);
pass.end();
encoder.copyBufferToBuffer(results, 0, readable, 0, size);
device.queue.submit([encoder.finish()]);
await readable.mapAsync(GPUMapMode.READ);
Deno.writeFileSync("results.bin", new Uint8Array(readable.getMappedRange()));
