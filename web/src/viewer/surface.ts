// How a glTF material is drawn: matte, with a sheen of the sky on what is smooth. Under one sun that looks much like
// the physical model, and it needs no environment map and a fraction of the time, which tells on a weak machine.

import {
  DoubleSide,
  FrontSide,
  MeshLambertMaterial,
  type MeshStandardMaterial,
  type Plane,
  Vector2,
  type WebGLProgramParametersWithUniforms,
} from "three";

const SHEEN = `
  vec3 toEye = normalize(vViewPosition);
  float rise = (vec4(reflect(-toEye, normal), 0.0) * viewMatrix).y;
  vec3 mirrored = mix(vec3(0.35), mix(vec3(1.1), vec3(0.5, 0.7, 1.1), saturate(rise)), smoothstep(-0.15, 0.05, rise));
  float grazing = pow(1.0 - saturate(dot(toEye, normal)), 5.0);
  vec3 reflected = mix(mix(vec3(0.04), diffuseColor.rgb, finish.x), vec3(0.6), grazing);
  outgoingLight = outgoingLight * (1.0 - finish.x * finish.y) + mirrored * reflected * finish.y;`;

// The backs are also moved a little away, so that a face which lies on one hides it.
const BACKS = `
  #ifdef DARK_BACKS
    if (!gl_FrontFacing) outgoingLight = vec3(0.13, 0.135, 0.145);
    gl_FragDepth = gl_FragCoord.z + (gl_FrontFacing ? 0.0 : 0.5 * fwidth(gl_FragCoord.z) + 1e-6);
  #endif`;

export class Surface extends MeshLambertMaterial {
  /** How metallic it is, and how much of a mirror. */
  readonly #finish: Vector2;
  readonly #isOneSided: boolean;

  /** Whatever is behind all of `cutPlanes` is not drawn. The list may change later. */
  constructor(source: MeshStandardMaterial, cutPlanes: Plane[]) {
    const { color, map, normalMap, normalScale, emissive, emissiveMap, emissiveIntensity } = source;
    const { transparent, opacity, depthWrite, alphaTest, side, flatShading, vertexColors } = source;
    super({ color, map, normalMap, normalScale, emissive, emissiveMap, emissiveIntensity });
    this.setValues({ transparent, opacity, depthWrite, alphaTest, side, flatShading, vertexColors });
    this.#finish = new Vector2(source.metalness, (1 - source.roughness) ** 2);
    this.#isOneSided = !transparent && side !== DoubleSide;
    // A wall or a roof may be a single face.
    this.shadowSide = DoubleSide;
    this.clippingPlanes = cutPlanes;
    this.clipIntersection = this.clipShadows = true;
  }

  /** A cut opens solids and shells, which look whole only if their faces' backs are drawn. */
  showBacks(isShown: boolean): void {
    if (!this.#isOneSided || (this.side === DoubleSide) === isShown) return;
    this.side = isShown ? DoubleSide : FrontSide;
    this.defines = isShown ? { DARK_BACKS: "" } : {};
    this.needsUpdate = true;
  }

  override onBeforeCompile(shader: WebGLProgramParametersWithUniforms): void {
    const last = "#include <opaque_fragment>";
    shader.uniforms.finish = { value: this.#finish };
    shader.fragmentShader = `uniform vec2 finish;\n${shader.fragmentShader.replace(last, `${SHEEN}${BACKS}\n${last}`)}`;
  }
}
