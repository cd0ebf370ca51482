// Counts what a page asks of WebGL 2: the draws of its latest frame on the canvas, and the memory that it holds.
// Render targets, such as the shadow map, follow from the window's size and not from the result, so they are left out.
(() => {
  const gl = WebGL2RenderingContext.prototype;
  const sizes = { buffer: new Map(), texture: new Map() };
  const bytesOf = (kind) => [...sizes[kind].values()].reduce((sum, bytes) => sum + bytes, 0);
  const gpu = (window.gpu = { calls: 0, triangles: 0, isDrawing: true, bytesOf });
  let isOnCanvas = true;

  function watch(name, listener, isDone = () => true) {
    const original = gl[name];
    gl[name] = function (...given) {
      listener.apply(this, given);
      if (isDone()) original.apply(this, given);
    };
  }

  watch("bindFramebuffer", (_, target) => (isOnCanvas = target === null));
  watch("clear", () => isOnCanvas && Object.assign(gpu, { calls: 0, triangles: 0 }));
  // Where each has its count of corners, and of instances.
  const draws = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] };
  for (const [name, [corners, instances]] of Object.entries(draws)) {
    const count = (...given) => {
      if (!isOnCanvas) return;
      gpu.calls++;
      gpu.triangles += Math.floor(given[corners] / 3) * (given[instances] ?? 1);
    };
    watch(name, count, () => gpu.isDrawing);
  }

  watch("bufferData", function (target, data) {
    const binding = target === gl.ELEMENT_ARRAY_BUFFER ? gl.ELEMENT_ARRAY_BUFFER_BINDING : gl.ARRAY_BUFFER_BINDING;
    sizes.buffer.set(this.getParameter(binding), data.byteLength ?? data);
  });
  watch("texStorage2D", function (_, levels, _format, width, height) {
    const bytes = Math.round(4 * width * height * (levels > 1 ? 4 / 3 : 1));
    sizes.texture.set(this.getParameter(gl.TEXTURE_BINDING_2D), bytes);
  });
  watch("framebufferTexture2D", (_target, _attachment, _kind, texture) => sizes.texture.delete(texture));
  watch("deleteBuffer", (buffer) => sizes.buffer.delete(buffer));
  watch("deleteTexture", (texture) => sizes.texture.delete(texture));
})();
