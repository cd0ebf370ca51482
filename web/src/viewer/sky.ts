// What lies beyond a result: the sky and a plain.

import { BackSide, BoxGeometry, Color, Mesh, MeshLambertMaterial, PlaneGeometry, ShaderMaterial, Vector3 } from "three";

/** Towards the sun, in the south-west. */
export const SUN = new Vector3(-0.62, 0.64, 0.45).normalize();
export const HORIZON = new Color("#dde7ee");
const ZENITH = new Color("#5b97d6");
const FARTHEST = "gl_Position.z = 0.999999 * gl_Position.w;";

/** A box around the eye, drawn where nothing else is. */
export function makeSky(): Mesh<BoxGeometry, ShaderMaterial> {
  const material = new ShaderMaterial({
    uniforms: { horizon: { value: HORIZON }, zenith: { value: ZENITH }, sun: { value: SUN } },
    vertexShader: `
      varying vec3 direction;
      void main() {
        direction = position;
        gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0);
        ${FARTHEST}
      }`,
    fragmentShader: `
      uniform vec3 horizon, zenith, sun;
      varying vec3 direction;
      void main() {
        vec3 ray = normalize(direction);
        float nearSun = max(dot(ray, sun), 0.0);
        vec3 colour = mix(zenith, horizon, pow(1.0 - max(ray.y, 0.0), 4.0));
        colour += vec3(1.0, 0.9, 0.7) * (0.3 * pow(nearSun, 40.0) + smoothstep(0.9996, 0.9998, nearSun));
        gl_FragColor = vec4(colour, 1.0);
        #include <colorspace_fragment>
      }`,
    side: BackSide,
    depthWrite: false,
  });
  const sky = new Mesh(new BoxGeometry(), material);
  sky.frustumCulled = false;
  sky.renderOrder = 1;
  return sky;
}

/** A plain that takes shadows. It lies just under the streets, so it too is drawn behind everything. */
export function makeGround(): Mesh<PlaneGeometry, MeshLambertMaterial> {
  const material = new MeshLambertMaterial({ color: "#b4b7ad", depthWrite: false });
  material.onBeforeCompile = (shader) => {
    const last = "#include <fog_vertex>";
    shader.vertexShader = shader.vertexShader.replace(last, `${last}\n${FARTHEST}`);
    // In a level view clipping spoils the depth of the corner under the eye, and the plain would hide the street.
    shader.fragmentShader = shader.fragmentShader.replace("#include <fog_fragment>", "$&\ngl_FragDepth = 1.0;");
  };
  const ground = new Mesh(new PlaneGeometry(2, 2, 32, 32).rotateX(-Math.PI / 2), material);
  ground.receiveShadow = true;
  ground.renderOrder = 2;
  return ground;
}
